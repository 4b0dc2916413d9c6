; The code generator may keep a callee's constants in saved registers, or spill
; them, so they can grow a recursive frame.

; DEFINE: %{inline} = cat %s %S/tuning/Inputs/summary.ll | %opt -disable-output \
; DEFINE:   -passes=linktune-inline -linktune-inline-budget=1000 \
; DEFINE:   -pass-remarks=linktune-inline -pass-remarks-missed=linktune
; RUN: %{inline} -mtriple=x86_64-linux-gnu 2>&1 | FileCheck %s --check-prefixes=CHECK,X86
; RUN: %{inline} -mtriple=aarch64-linux-gnu 2>&1 | FileCheck %s --check-prefixes=CHECK,ARM

define dso_local i64 @plain(i64 %x) !prof !1000 {
  %a = add i64 %x, 100
  %b = and i64 %a, 255
  ret i64 %b
}

define dso_local i64 @narrow(i64 %x) !prof !1000 {
  %a = mul i64 %x, 1837
  ret i64 %a
}

define dso_local i64 @wide(i64 %x) !prof !1000 {
  %a = mul i64 %x, 6364136223846793005
  ret i64 %a
}

define dso_local i64 @floats(i64 %x) !prof !1000 {
  %a = sitofp i64 %x to double
  %b = fmul double %a, 1.25e-1
  %c = fadd double %b, 3.75e-1
  %d = fptosi double %c to i64
  ret i64 %d
}

; CHECK-DAG: inlined hot callee 'plain' into 'small'
; X86-DAG:   inlined hot callee 'narrow' into 'small'
; ARM-DAG:   'narrow' not inlined into 'small'
; CHECK-DAG: 'wide' not inlined into 'small': its stack frame (about 8 bytes)
; X86-DAG:   inlined hot callee 'floats' into 'small'
; ARM-DAG:   'floats' not inlined into 'small': its stack frame (about 16 bytes)
define dso_local i64 @small(i64 %x) noinline !prof !1000 {
  %end = icmp eq i64 %x, 0
  br i1 %end, label %done, label %again, !prof !0
again:
  %a = call i64 @plain(i64 %x), !prof !1
  %b = call i64 @narrow(i64 %a), !prof !1
  %c = call i64 @wide(i64 %b), !prof !1
  %d = call i64 @floats(i64 %c), !prof !1
  %rest = call i64 @small(i64 %d)
  %sum = add i64 %rest, %x
  ret i64 %sum
done:
  ret i64 0
}

declare void @keep(ptr) nocallback

; A large frame has room for every saved register, and for a few spills.
; CHECK-DAG: inlined hot callee 'wide' into 'large'
; CHECK-DAG: inlined hot callee 'floats' into 'large'
define dso_local i64 @large(i64 %x) noinline !prof !1000 {
  %buffer = alloca [100 x i64]
  call void @keep(ptr %buffer)
  %end = icmp eq i64 %x, 0
  br i1 %end, label %done, label %again, !prof !0
again:
  %a = call i64 @wide(i64 %x), !prof !1
  %b = call i64 @floats(i64 %a), !prof !1
  %rest = call i64 @large(i64 %b)
  %sum = add i64 %rest, %x
  ret i64 %sum
done:
  ret i64 0
}

; The spills of several callees add up.
; CHECK-DAG: inlined hot callee 'floats' into 'medium'
; X86-DAG:   inlined hot callee 'floats' into 'medium'
; ARM-DAG:   'floats' not inlined into 'medium'
define dso_local i64 @medium(i64 %x) noinline !prof !1000 {
  %buffer = alloca [16 x i64]
  call void @keep(ptr %buffer)
  %end = icmp eq i64 %x, 0
  br i1 %end, label %done, label %again, !prof !0
again:
  %a = call i64 @floats(i64 %x), !prof !1
  %b = call i64 @floats(i64 %a), !prof !1
  %rest = call i64 @medium(i64 %b)
  %sum = add i64 %rest, %x
  ret i64 %sum
done:
  ret i64 0
}

!0 = !{!"branch_weights", i32 100, i32 900}
!1 = !{!"branch_weights", i32 900}
