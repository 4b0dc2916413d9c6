; AArch64 may keep each wide constant in a saved register, so inlining many of
; them would grow a recursive frame. x86-64 builds each where it is needed.

; DEFINE: %{inline} = cat %s %S/tuning/Inputs/summary.ll | %opt -disable-output \
; DEFINE:   -passes=linktune-inline -linktune-inline-budget=1000 \
; DEFINE:   -pass-remarks=linktune-inline -pass-remarks-missed=linktune
; RUN: %{inline} -mtriple=x86_64-linux-gnu 2>&1 | FileCheck %s
; RUN: %{inline} -mtriple=aarch64-linux-gnu 2>&1 | FileCheck %s --check-prefix=ARM
; CHECK-DAG: inlined hot callee 'mix' into 'walk'
; ARM-DAG:   'mix' not inlined into 'walk': its stack frame (about 48 bytes)

define dso_local i64 @mix(i64 %x) !prof !1000 {
  %a = mul i64 %x, 6364136223846793005
  %b = xor i64 %a, 1442695040888963407
  %c = mul i64 %b, 2862933555777941757
  %d = xor i64 %c, 3202034522624059733
  %e = mul i64 %d, 3935559000370003845
  %f = xor i64 %e, 2691343689449507681
  ret i64 %f
}

define dso_local i64 @walk(i64 %x) noinline !prof !1000 {
  %end = icmp eq i64 %x, 0
  br i1 %end, label %done, label %again, !prof !{!"branch_weights", i32 100, i32 900}
again:
  %next = call i64 @mix(i64 %x), !prof !{!"branch_weights", i32 900}
  %rest = call i64 @walk(i64 %next)
  %sum = add i64 %rest, %x
  ret i64 %sum
done:
  ret i64 0
}

; The caller's own constants may be in no saved register until inlining makes a
; loop around them, so they earn it no room.
; CHECK-DAG: inlined hot callee 'twice' into 'scan'
; ARM-DAG:   'twice' not inlined into 'scan'

declare void @keep(ptr) nocallback

define dso_local i64 @twice(i64 %x) !prof !1000 {
  %a = mul i64 %x, 4768777513237032717
  ret i64 %a
}

define dso_local i64 @scan(i64 %x) noinline !prof !1000 {
  %buffer = alloca [12 x i64]
  call void @keep(ptr %buffer)
  %end = icmp eq i64 %x, 0
  br i1 %end, label %done, label %again, !prof !{!"branch_weights", i32 100, i32 900}
again:
  %a = mul i64 %x, 6364136223846793005
  %b = xor i64 %a, 1442695040888963407
  %c = mul i64 %b, 2862933555777941757
  %d = xor i64 %c, 3202034522624059733
  %next = call i64 @twice(i64 %d), !prof !{!"branch_weights", i32 900}
  %rest = call i64 @scan(i64 %next)
  %sum = add i64 %rest, %x
  ret i64 %sum
done:
  ret i64 0
}
