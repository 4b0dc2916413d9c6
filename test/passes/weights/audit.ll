; DEFINE: %{audit} = %opt -S %s -linktune-audit-weights -pass-remarks=linktune \
; DEFINE:   -pass-remarks-missed=linktune -pass-remarks-analysis=linktune

; RUN: %{audit} -passes=instcombine -o %t.audited 2>&1 | FileCheck %s --check-prefix=ON
; ON: of 30 executed selects, 0 lost their weights and 10 never had any; of 0 executed branches
; ON: InstCombinePass dropped the weights of this select; they were restored (hotness: 500)
; ON: InstCombinePass left wrong weights on this select; they were corrected (hotness: 10)

; RUN: %{audit} -passes=instcombine -linktune-disable=weights -o /dev/null 2>&1 | FileCheck %s --check-prefix=OFF
; OFF: of 500 executed selects, 500 lost their weights and 0 never had any
; OFF: InstCombinePass dropped the weights of this select (hotness: 500)
; OFF: InstCombinePass left wrong weights on this select (hotness: 10)

; A loss is counted where the code ends up, under the pass that caused it.
; RUN: %{audit} -passes='function(instcombine),cgscc(inline),globaldce' -linktune-disable=weights \
; RUN:   -o /dev/null 2>&1 | FileCheck %s --check-prefix=INLINED
; INLINED: InstCombinePass dropped the weights of this select (hotness: 500)
; INLINED: InstCombinePass dropped the weights of this select (hotness: 400)

; The audit leaves no trace.
; RUN: %opt -S %s -passes=instcombine | diff - %t.audited

; RUN: %opt -S %s -passes=instcombine -linktune-audit-weights -o /dev/null 2>&1 | FileCheck %s --check-prefix=UNHEARD
; UNHEARD: warning: -linktune-audit-weights writes to remarks, which are off

define i32 @cool(i1 %c, i1 %d, i1 %e, i32 %x, i32 %y, i32 %z) !prof !{!"function_entry_count", i64 10} {
  %s = select i1 %d, i32 %x, i32 %y, !prof !0
  %t = select i1 %c, i32 %s, i32 %y, !prof !0
  %r = select i1 %e, i32 %z, i32 %t
  ret i32 %r
}

define i32 @hot(i1 %c, i32 %x) !prof !{!"function_entry_count", i64 500} {
  %s = select i1 %c, i32 1, i32 -1, !prof !0
  %r = mul i32 %x, %s
  ret i32 %r
}

define i32 @caller(i1 %c, i32 %x) !prof !{!"function_entry_count", i64 400} {
  %r = call i32 @hot(i1 %c, i32 %x)
  ret i32 %r
}

!0 = !{!"branch_weights", i32 1, i32 1}
