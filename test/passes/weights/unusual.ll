; Wide and vector values, weights at their limits, and code that is unreachable.

; RUN: %opt -S -passes=instcombine %s | FileCheck %s
; RUN: %opt -passes='early-cse,jump-threading,simplifycfg' -disable-output %s

; CHECK-LABEL: @wide(
; CHECK: select {{.*}}, i32 %x, i32 %y, !prof [[SUM:![0-9]+]]
define i32 @wide(i128 %n, i32 %x, i32 %y) {
  %c = icmp eq i128 %n, u0x20000000000000000
  %d = icmp eq i128 %n, u0x40000000000000000
  %s = select i1 %d, i32 %x, i32 %y, !prof !0
  %r = select i1 %c, i32 %x, i32 %s, !prof !0
  ret i32 %r
}

; CHECK-LABEL: @vector(
; CHECK: select i1 %c, {{.*}}, !prof [[KEPT:![0-9]+]]
; CHECK: select <2 x i1> %v, <2 x i32> %r, <2 x i32> %x{{$}}
define <2 x i32> @vector(i1 %c, <2 x i1> %v, <2 x i32> %x) {
  %s = select i1 %c, <2 x i32> <i32 1, i32 1>, <2 x i32> <i32 -1, i32 -1>, !prof !0
  %r = mul <2 x i32> %x, %s
  %t = select <2 x i1> %v, <2 x i32> %r, <2 x i32> %x
  ret <2 x i32> %t
}

; CHECK-LABEL: @heaviest(
; CHECK: select i1 %c, {{.*}}, !prof [[HEAVIEST:![0-9]+]]
define i32 @heaviest(i1 %c, i32 %x) {
  %s = select i1 %c, i32 1, i32 -1, !prof !{!"branch_weights", i32 -1, i32 -6}
  %r = mul i32 %x, %s
  ret i32 %r
}

; CHECK-LABEL: @never_ran(
; CHECK: select i1 %c, i32 %x, i32 %{{[0-9]+$}}
define i32 @never_ran(i1 %c, i32 %x) {
  %s = select i1 %c, i32 1, i32 -1, !prof !{!"branch_weights", i32 0, i32 0}
  %r = mul i32 %x, %s
  ret i32 %r
}

; CHECK-LABEL: @cyclic(
; CHECK: select i1 %c, {{.*}}, !prof [[KEPT]]
define i32 @cyclic(i1 %c, i32 %x) {
  %s = select i1 %c, i32 1, i32 -1, !prof !0
  %r = mul i32 %x, %s
  ret i32 %r
dead:
  %itself = phi i1 [%itself, %dead]
  %n = phi i32 [%next, %dead]
  %next = add i32 %n, 1
  %small = icmp ult i32 %next, 4
  %both = and i1 %both, %small
  %t = select i1 %both, i32 %t, i32 %next, !prof !0
  %u = select i1 %itself, i32 %t, i32 1, !prof !0
  br i1 %small, label %dead, label %end, !prof !0
end:
  ret i32 %u
}

; CHECK-DAG: [[SUM]] = !{!"branch_weights", i32 2, i32 3}
; CHECK-DAG: [[KEPT]] = !{!"branch_weights", i32 1, i32 4}
; CHECK-DAG: [[HEAVIEST]] = !{!"branch_weights", i32 -1, i32 -6}
!0 = !{!"branch_weights", i32 1, i32 4}
