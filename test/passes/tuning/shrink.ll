; RUN: cat %s %S/Inputs/summary.ll | %opt -S -passes=linktune-shrink | FileCheck %s

; CHECK: define internal void @called() [[SIZE:#[0-9]+]] !prof
define internal void @called() !prof !0 {
  ret void
}

; CHECK: define internal void @taken() [[SIZE]] align 16 !prof
@pointer = global ptr @taken
define internal void @taken() !prof !0 {
  ret void
}

; CHECK: define void @visible() [[SIZE]] align 16 !prof
define void @visible() !prof !0 {
  call void @called()
  ret void
}

; CHECK: define void @loops(i1 %a) !prof
define void @loops(i1 %a) !prof !0 {
  br label %loop
loop:
  br i1 %a, label %loop, label %done
done:
  ret void
}

; For size, each of these would call a library.
; CHECK: define void @clears(ptr %p) !prof
define void @clears(ptr %p) !prof !0 {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 192, i1 false)
  ret void
}

; CHECK: define i128 @divides(i128 %n) !prof
define i128 @divides(i128 %n) !prof !0 {
  %r = urem i128 %n, 3
  ret i128 %r
}

; CHECK: define double @raises(double %x) !prof
define double @raises(double %x) !prof !0 {
  %r = call double @llvm.powi.f64.i32(double %x, i32 63)
  ret double %r
}

; CHECK: define void @hot() !prof
define void @hot() !prof !1000 {
  ret void
}

; CHECK: define void @unknown() {
define void @unknown() {
  ret void
}

; CHECK: attributes [[SIZE]] = { optsize }
!0 = !{!"function_entry_count", i64 0}
