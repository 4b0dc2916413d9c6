; What a callee computes from an unchanging argument would be hoisted, and kept
; in a recursive caller's frame.

; RUN: cat %s %S/tuning/Inputs/summary.ll | %opt -disable-output -passes=linktune-inline \
; RUN:   -linktune-inline-budget=1000 -pass-remarks=linktune-inline \
; RUN:   -pass-remarks-missed=linktune -mtriple=x86_64-linux-gnu 2>&1 | FileCheck %s

define dso_local i64 @mix(i64 %x, i64 %key) !prof !1000 {
  %k1 = xor i64 %key, 11
  %k2 = xor i64 %key, 23
  %a = mul i64 %x, %k1
  %b = add i64 %a, %k2
  ret i64 %b
}

; CHECK-DAG: 'mix' not inlined into 'fixed': its stack frame (about 16 bytes)
define dso_local void @fixed(i64 %start, i64 %key) noinline !prof !1000 {
entry:
  br label %loop
loop:
  %x = phi i64 [ %start, %entry ], [ %next, %loop ]
  %next = call i64 @mix(i64 %x, i64 %key), !prof !1
  call void @fixed(i64 %next, i64 %key)
  %end = icmp eq i64 %next, 0
  br i1 %end, label %done, label %loop, !prof !0
done:
  ret void
}

; CHECK-DAG: inlined hot callee 'mix' into 'varying'
define dso_local void @varying(i64 %start, i64 %key) noinline !prof !1000 {
entry:
  br label %loop
loop:
  %x = phi i64 [ %start, %entry ], [ %next, %loop ]
  %next = call i64 @mix(i64 %key, i64 %x), !prof !1
  call void @varying(i64 %next, i64 %key)
  %end = icmp eq i64 %next, 0
  br i1 %end, label %done, label %loop, !prof !0
done:
  ret void
}

; CHECK-DAG: 'mix' not inlined into 'twice'
define dso_local i64 @twice(i64 %x, i64 %key) noinline !prof !1000 {
  %before = call i64 @mix(i64 %x, i64 %key), !prof !1
  %rest = call i64 @twice(i64 %before, i64 %key)
  %after = call i64 @mix(i64 %rest, i64 %key), !prof !1
  ret i64 %after
}

; CHECK-DAG: inlined hot callee 'mix' into 'once'
define dso_local i64 @once(i64 %x, i64 %key) noinline !prof !1000 {
  %before = call i64 @mix(i64 %x, i64 %key), !prof !1
  %rest = call i64 @once(i64 %before, i64 %key)
  %sum = add i64 %rest, %x
  ret i64 %sum
}

!0 = !{!"branch_weights", i32 100, i32 900}
!1 = !{!"branch_weights", i32 900}
