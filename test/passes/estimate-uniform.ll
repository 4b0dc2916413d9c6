; RUN: %opt -disable-output -passes='print<linktune-estimate>' %s \
; RUN:   -linktune-estimate-model=uniform 2>&1 | FileCheck %s
; RUN: %opt -disable-output -passes='print<linktune-estimate>' %s \
; RUN:   -linktune-estimate-model=uniform -linktune-loop-weight=3 2>&1 \
; RUN:   | FileCheck %s --check-prefix=THREE
; RUN: %opt -S -passes=linktune-estimate,linktune-verify %s -o %t.ll \
; RUN:   -linktune-estimate-model=uniform
; RUN: FileCheck %s --check-prefix=IR < %t.ll
; RUN: %opt -disable-output -passes=linktune-estimate,linktune-verify %s

;; The verifier names the block whose counts have been tampered with.
; DEFINE: %{verify} = not %opt -disable-output -passes=linktune-verify 2>&1 | FileCheck %s --check-prefix=BAD
; RUN: sed 's/i32 110000, i32 11000/i32 110000, i32 12000/' %t.ll \
; RUN:   | %{verify} -DWHY='%inner: 121000.00 enters it, but 122000.00 leaves it'
; RUN: sed 's/"branch_weights", i32 121000/"branch_weights", i32 7/' %t.ll \
; RUN:   | %{verify} -DWHY='%inner: 121000.00 enters it, but a call in it counts 7.00'
; RUN: sed 's/entry_count", i64 1000}/entry_count", i64 5}/' %t.ll \
; RUN:   | %{verify} -DWHY='%entry: 1000.00 enters it, but the entry count is 5.00'
; BAD: error: linktune: counts are not conserved in 'nested' at block [[WHY]]

; CHECK-LABEL: Estimate for 'nested': entry count 1000
; CHECK-NEXT:  %entry: 1
; CHECK-NEXT:    -> %outer: 1
; CHECK-NEXT:  %outer: 11
; CHECK-NEXT:    -> %inner: 11
; CHECK-NEXT:  %inner: 121
; CHECK-NEXT:    -> %inner: 110
; CHECK-NEXT:    -> %latch: 11
; CHECK-NEXT:  %latch: 11
; CHECK-NEXT:    -> %outer: 10
; CHECK-NEXT:    -> %exit: 1
; CHECK-NEXT:  %exit: 1
; CHECK-NEXT:  %dead: 0
; THREE:       %inner: 16
; IR:          define void @nested({{.*}} !prof [[ROOT:![0-9]+]]
; IR:            br i1 %c, label %inner, label %latch, !prof [[INNER:![0-9]+]]
define void @nested(i1 %c) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  call void @leaf()
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %exit
exit:
  ret void
dead:
  br label %inner
}

;; Entry counts follow the calls.
; CHECK-LABEL: Estimate for 'leaf': entry count 121000
define internal void @leaf() {
  ret void
}

; CHECK-LABEL: Estimate for 'endless'
; CHECK:       %loop: 11
; CHECK-NEXT:    -> %loop: 10
; CHECK-NEXT:    -> (imagined exit): 1
define void @endless() {
entry:
  br label %loop
loop:
  br label %loop
}

;; A recursion that would never end weighs ten times what enters it.
; CHECK-LABEL: Estimate for 'recursive': entry count 10000
define void @recursive() {
  call void @recursive()
  call void @recursive()
  ret void
}

;; An indirect call is shared among the functions of its type, each of which
;; may also be called from outside.
; CHECK-LABEL: Estimate for 'first': entry count 1500
; CHECK-LABEL: Estimate for 'second': entry count 1500
@table = global [2 x ptr] [ptr @first, ptr @second]
define internal void @first(i8 %x) {
  ret void
}
define internal void @second(i8 %x) {
  ret void
}
define void @dispatch(ptr %f) {
  call void %f(i8 0)
  ret void
}

;; Every kind of terminator, in an irreducible loop.
; CHECK-LABEL: Estimate for 'awkward'
; CHECK-NOT:   {{nan|inf|: 0$}}
; CHECK:       %exit: 1{{$}}
define void @awkward(i32 %x, ptr %p) personality ptr @personality {
entry:
  switch i32 %x, label %a [ i32 1, label %b
                            i32 2, label %b ]
a:
  indirectbr ptr %p, [label %b, label %c]
b:
  callbr void asm "", "!i"() to label %a [label %c]
c:
  invoke void @throws() to label %exit unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %b
exit:
  ret void
}

declare void @throws()
declare i32 @personality(...)

; IR-DAG: !{i32 1, !"ProfileSummary",
; IR-DAG: [[ROOT]] = !{!"function_entry_count", i64 1000}
; IR-DAG: [[INNER]] = !{!"branch_weights", i32 110000, i32 11000}
