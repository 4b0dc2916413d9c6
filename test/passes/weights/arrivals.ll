; RUN: %opt -S -passes=simplifycfg %s | FileCheck %s

declare void @work(i32)

; Of 1000 runs, 750 true ones go round the branch. That leaves 50 and 200.
; CHECK-LABEL: @bypassed(
; CHECK: br i1 %d, {{.*}} !prof [[REST:![0-9]+]]
define void @bypassed(i1 %outer, i1 %d) {
  br i1 %outer, label %sure, label %unsure, !prof !0
sure:
  call void @work(i32 1)
  br label %join
unsure:
  call void @work(i32 2)
  br label %join
join:
  %p = phi i1 [ true, %sure ], [ %d, %unsure ]
  br i1 %p, label %yes, label %no, !prof !1
yes:
  call void @work(i32 3)
  ret void
no:
  call void @work(i32 4)
  ret void
}

; Here all runs still come to the branch.
; CHECK-LABEL: @flattened(
; CHECK: br i1 {{.*}} !prof [[ALL:![0-9]+]]
define void @flattened(i1 %outer, i1 %d) {
entry:
  br i1 %outer, label %join, label %unsure, !prof !2
unsure:
  br label %join
join:
  %p = phi i1 [ true, %entry ], [ %d, %unsure ]
  call void @work(i32 2) noduplicate
  br i1 %p, label %yes, label %no, !prof !1
yes:
  call void @work(i32 3)
  ret void
no:
  call void @work(i32 4)
  ret void
}

; CHECK-DAG: [[REST]] = !{!"branch_weights", i32 200, i32 800}
; CHECK-DAG: [[ALL]] = !{!"branch_weights", i32 800, i32 200}
!0 = !{!"branch_weights", i32 750, i32 250}
!1 = !{!"branch_weights", i32 800, i32 200}
!2 = !{!"branch_weights", i32 500, i32 500}
