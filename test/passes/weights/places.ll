; One condition has different odds in different places, and none where nothing
; was measured.

; RUN: %opt -S -passes=instcombine %s | FileCheck %s --check-prefixes=CHECK,COMBINE
; RUN: %opt -S -passes=simplifycfg %s | FileCheck %s --check-prefixes=CHECK,CFG
; RUN: %opt -S -passes='simplifycfg<sink-common-insts>' %s | FileCheck %s --check-prefixes=CHECK,SINK
; RUN: %opt -S -passes=correlated-propagation,lcssa %s | FileCheck %s --check-prefixes=CHECK,SAME

@global = external global i32
declare void @use(i32)

; CHECK-LABEL: @three_places(
; COMBINE:     often:
; COMBINE:       select i1 %c, {{.*}}, !prof [[OFTEN:![0-9]+]]
; COMBINE:     seldom:
; COMBINE:       select i1 %c, {{.*}}, !prof [[SELDOM:![0-9]+]]
; COMBINE:     unknown:
; COMBINE:       select i1 %c, i32 %x, i32 %{{[0-9]+$}}
define void @three_places(i1 %c, i32 %n, i32 %x) {
  switch i32 %n, label %unknown [i32 1, label %often i32 2, label %seldom]
often:
  %s1 = select i1 %c, i32 1, i32 -1, !prof !0
  %r1 = mul i32 %x, %s1
  call void @use(i32 %r1)
  ret void
seldom:
  %s2 = select i1 %c, i32 1, i32 -1, !prof !1
  %r2 = mul i32 %x, %s2
  call void @use(i32 %r2)
  ret void
unknown:
  %s3 = select i1 %c, i32 1, i32 -1
  %r3 = mul i32 %x, %s3
  call void @use(i32 %r3)
  ret void
}

; The new select is made where the old one was used.
; CHECK-LABEL: @used_elsewhere(
; COMBINE:     later:
; COMBINE:       select i1 %c, i32 {{.*}}, !prof [[OFTEN]]
define void @used_elsewhere(i1 %c, i1 %d, i32 %x) {
  %s = select i1 %c, i32 1, i32 -1, !prof !0
  br i1 %d, label %later, label %end
later:
  %r = mul i32 %x, %s
  call void @use(i32 %r)
  br label %end
end:
  ret void
}

; The weights of %c alone would be wrong, and nothing is known of %d.
; CHECK-LABEL: @merged_with_unknown(
; COMBINE:       select i1 %c, i1 %d, i1 false, !prof [[OFTEN]]
; COMBINE:       select i1 %{{.*}}, i32 %x, i32 %y{{$}}
define i32 @merged_with_unknown(i1 %c, i1 %d, i32 %x, i32 %y) {
  %s = select i1 %d, i32 %x, i32 %y
  %r = select i1 %c, i32 %s, i32 %y, !prof !0
  ret i32 %r
}

; Two selects become one, whose odds are 0.9 * 0.9 + 0.1 * 0.1.
; CHECK-LABEL: @speculated(
; CFG:           select i1 %c, i32 %x, i32 %y, !prof [[MIXED:![0-9]+]]
define i32 @speculated(i1 %a, i1 %c, i32 %x, i32 %y, i32 %z) {
  br i1 %a, label %then, label %else, !prof !0
then:
  %s = select i1 %c, i32 %x, i32 %y, !prof !0
  br label %end
else:
  %t = select i1 %c, i32 %x, i32 %z, !prof !1
  br label %end
end:
  %r = phi i32 [%s, %then], [%t, %else]
  ret i32 %r
}

; The branch above has no bearing on them, and leaves their odds as they are.
; CHECK-LABEL: @speculated_twice(
; CFG:           select i1 %c, i32 %x, i32 %y, !prof [[MIXED]]
; CFG:           select i1 %c, i32 %x, i32 %z, !prof [[MIXED]]
define i32 @speculated_twice(i1 %a, i1 %b, i1 %c, i32 %x, i32 %y, i32 %z) {
entry:
  br i1 %b, label %inner, label %end, !prof !0
inner:
  br i1 %a, label %then, label %else, !prof !0
then:
  %s = select i1 %c, i32 %x, i32 %y, !prof !0
  br label %join
else:
  %t = select i1 %c, i32 %x, i32 %z, !prof !1
  br label %join
join:
  %j = phi i32 [%s, %then], [%t, %else]
  br label %end
end:
  %r = phi i32 [%j, %join], [0, %entry]
  ret i32 %r
}

; Selects on different conditions become one.
; CHECK-LABEL: @sunk(
; SINK:          phi i1
; SINK-NEXT:     select {{.*}}, !prof [[MIXED:![0-9]+]]
define i32 @sunk(i1 %a, i1 %c, i1 %d, i32 %x, i32 %y) {
  br i1 %a, label %then, label %else, !prof !0
then:
  store volatile i32 0, ptr @global
  %s = select i1 %c, i32 %x, i32 %y, !prof !0
  br label %end
else:
  call void @use(i32 0)
  %t = select i1 %d, i32 %x, i32 %y, !prof !1
  br label %end
end:
  %r = phi i32 [%s, %then], [%t, %else]
  ret i32 %r
}

; What is deleted on one side of a branch says nothing of the other.
; CHECK-LABEL: @other_arm(
; COMBINE:       select i1 %c, i32 %x, i32 0{{$}}
define i32 @other_arm(i1 %a, i1 %c, i32 %x) {
  br i1 %a, label %then, label %else
then:
  %dead = select i1 %c, i32 %x, i32 7, !prof !0
  ret i32 0
else:
  %bit = zext i1 %c to i32
  %r = mul i32 %bit, %x
  ret i32 %r
}

; The new select yields 0 more often than the old one did.
; CHECK-LABEL: @test_out_of_arm(
; COMBINE:       select i1 %narrow, i32 %{{.*}}, i32 0{{$}}
define i32 @test_out_of_arm(i1 %c, i1 %d, i1 %e, i32 %x) {
  %mask = sext i1 %d to i32
  %s = select i1 %c, i32 %mask, i32 0, !prof !0
  %times = mul i32 %s, %x
  %r = select i1 %e, i32 %s, i32 %times, !prof !1
  ret i32 %r
}

; A test is restated with what the branch above it shows. Its odds stay.
; CHECK-LABEL: @restated(
; SAME:        inner:
; SAME:          icmp {{(samesign )?}}ult i32 %n, 32
; SAME:          br {{.*}}, !prof [[RARE:![0-9]+]]
define void @restated(i32 %n) {
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %inner, label %end, !prof !1
inner:
  call void @use(i32 0)
  %small = icmp slt i32 %n, 32
  br i1 %small, label %body, label %end, !prof !2
body:
  call void @use(i32 1)
  br label %end
end:
  ret void
}

; COMBINE-DAG: [[OFTEN]] = !{!"branch_weights", i32 900, i32 100}
; COMBINE-DAG: [[SELDOM]] = !{!"branch_weights", i32 100, i32 900}
; CFG: [[MIXED]] = !{!"branch_weights", i32 820, i32 180}
; SINK: [[MIXED]] = !{!"branch_weights", i32 820, i32 180}
; SAME: [[RARE]] = !{!"branch_weights", i32 7, i32 993}
!0 = !{!"branch_weights", i32 900, i32 100}
!1 = !{!"branch_weights", i32 100, i32 900}
!2 = !{!"branch_weights", i32 7, i32 993}
