/* Puts the sandbox at ReservedBegin (Protocol.h), out of any program's way. */
ENTRY(_start)
SECTIONS {
  . = 0x4c5400000000;
  .text : { *(.text .text.*) }
  .rodata : { *(.rodata .rodata.*) }
  . = ALIGN(4096);
  .data : { *(.data .data.* .got .got.plt) }
  .bss : { *(.bss .bss.*) }
  /DISCARD/ : { *(.eh_frame .note.*) }
}
