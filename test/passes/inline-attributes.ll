; What the C front end would settle before the pass could see it.

; REQUIRES: x86_64
; RUN: %opt -S %s -passes=linktune-estimate,linktune-inline,linktune-verify \
; RUN:   -linktune-inline-budget=0 -pass-remarks-missed=linktune 2>&1 | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK: 'wide' not inlined into 'caller': it needs processor features that the caller lacks
; CHECK: 'bulky' not inlined into 'caller': its local variables take 100000 bytes

; CHECK-LABEL: define i32 @caller(
; CHECK-NOT:     call {{.*}}@forced
; CHECK:         call i32 @wide(
; CHECK-NOT:     call {{.*}}@alias
; CHECK:         call void @bulky(
define i32 @caller(i32 %x) {
  %a = call i32 @forced(i32 %x)
  %b = call i32 @wide(i32 %a)
  %c = call i32 @alias(i32 %b)
  call void @bulky(ptr byval([100000 x i8]) @big)
  ret i32 %c
}

@alias = dso_local alias i32 (i32), ptr @aliasee
define dso_local i32 @aliasee(i32 %x) {
  ret i32 %x
}

@big = global [100000 x i8] zeroinitializer
define void @bulky(ptr byval([100000 x i8]) %copy) {
  store volatile i8 1, ptr %copy
  ret void
}

define i32 @wide(i32 %x) "target-features"="+avx2" {
  ret i32 %x
}

;; No budget stands in the way of always_inline.
declare i32 @work(i32)
define i32 @forced(i32 %x) alwaysinline {
  %a = call i32 @work(i32 %x)
  %b = call i32 @work(i32 %a)
  %c = call i32 @work(i32 %b)
  ret i32 %c
}
