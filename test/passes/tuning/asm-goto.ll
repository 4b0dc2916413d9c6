; RUN: %opt -S -mtriple=x86_64-linux -passes=linktune-asm-goto %s | FileCheck %s --check-prefix=X86
; RUN: %opt -S -mtriple=aarch64-linux -passes=linktune-asm-goto %s | FileCheck %s --check-prefix=ARM

; Registers that the statement names, in any width, and fixed ones are passed over.
; X86: "={r9},=*m,=&{r8},={r11d},0,!i,~{R10},~{w14}"
; ARM: "={w12},=*m,=&{w11},={r11d},0,!i,~{R10},~{w14},~{memory}"
define i32 @several(ptr %p) "target-features"="+reserve-x13" {
  %all = callbr {i32, i8, i32} asm "", "=r,=*m,=&r,={r11d},0,!i,~{R10},~{w14}"(ptr elementtype(i32) %p, i32 1)
      to label %end [label %end]
end:
  %first = extractvalue {i32, i8, i32} %all, 0
  ret i32 %first
}

; X86: "={cx},={dx},=Q,A,!i"
; ARM: "=Q,={dx},=Q,A,!i,~{memory}"
define i8 @none_left(i128 %pair) {
  %all = callbr {i8, i8, i8} asm "", "=Q,={dx},=Q,A,!i"(i128 %pair) to label %end [label %end]
end:
  %first = extractvalue {i8, i8, i8} %all, 0
  ret i8 %first
}

; X86: "={xmm15},!i"
; ARM: "={v7},!i,~{memory}"
define <4 x float> @vector() {
  %v = callbr <4 x float> asm "", "=x,!i"() to label %end [label %end]
end:
  ret <4 x float> %v
}

; X86: "=r,!i"
; ARM: "=r,!i"
define void @unused() {
  %v = callbr i32 asm "", "=r,!i"() to label %end [label %end]
end:
  ret void
}
