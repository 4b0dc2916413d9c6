/* The agent is one section, which is mapped anywhere and is not relocated. */
ENTRY(AgentBase)
SECTIONS {
  . = 0x10000;
  .text : { KEEP(*(.text.entry)) *(.text .text.* .rodata .rodata.*) }
  .data : { *(.data .data.* .bss .bss.* .got) }
  /DISCARD/ : { *(.eh_frame .note.*) }
}
ASSERT(SIZEOF(.data) == 0, "the agent can have no variables or relocations")
ASSERT(SIZEOF(.text) <= 8K, "the agent's code runs into its hooks")
