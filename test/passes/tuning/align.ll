; RUN: cat %s %S/Inputs/summary.ll | %opt -S -passes=linktune-align | FileCheck %s

; A function that is seldom called is aligned for the sake of its loop.
; CHECK: define void @loops({{.*}}) align 64
; CHECK: br i1 %a, label %inner, label %latch, {{.*}} !llvm.loop [[HOT:![0-9]+]]
; CHECK: br i1 %a, label %outer, label %brief, !prof !{{[0-9]+$}}
; CHECK: br i1 %a, label %brief, label %done, !prof !{{[0-9]+$}}
define void @loops(i1 %a) !prof !10 {
  br label %outer
outer:
  br label %inner
inner:
  br i1 %a, label %inner, label %latch, !prof !0
latch:
  br i1 %a, label %outer, label %brief, !prof !0
brief:
  br i1 %a, label %brief, label %done, !prof !1
done:
  ret void
}

; CHECK: br i1 %a, {{.*}} !llvm.loop [[OWN:![0-9]+]]
define void @chosen(i1 %a) !prof !1000 {
  br label %loop
loop:
  br i1 %a, label %loop, label %done, !prof !0, !llvm.loop !2
done:
  ret void
}

; CHECK: define void @wider() align 256
; CHECK: define void @placed() section "table" !prof
; CHECK: define void @small() #{{[0-9]+}} !prof
; CHECK: define void @warm() !prof
; CHECK: define void @unknown() {
define void @wider() align 256 !prof !1000 { ret void }
define void @placed() section "table" !prof !1000 { ret void }
define void @small() optsize !prof !1000 { ret void }
define void @warm() !prof !10 { ret void }
define void @unknown() { ret void }

; CHECK-DAG: [[HOT]] = distinct !{[[HOT]], [[LINE:![0-9]+]]}
; CHECK-DAG: [[LINE]] = !{!"llvm.loop.align", i32 64}
; CHECK-DAG: [[OWN]] = distinct !{[[OWN]], [[EIGHT:![0-9]+]]}
; CHECK-DAG: [[EIGHT]] = !{!"llvm.loop.align", i32 8}
!0 = !{!"branch_weights", i32 99, i32 1}
!1 = !{!"branch_weights", i32 1, i32 1}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.align", i32 8}
