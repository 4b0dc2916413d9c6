; A count of 1000 is among the hottest, and one of 10 is not hot at all.
!llvm.module.flags = !{!900}
!900 = !{i32 1, !"ProfileSummary", !901}
!901 = !{!902, !903, !904, !905, !906, !907, !908, !909}
!902 = !{!"ProfileFormat", !"SampleProfile"}
!903 = !{!"TotalCount", i64 100000}
!904 = !{!"MaxCount", i64 10000}
!905 = !{!"MaxInternalCount", i64 0}
!906 = !{!"MaxFunctionCount", i64 1000}
!907 = !{!"NumCounts", i64 100}
!908 = !{!"NumFunctions", i64 10}
!909 = !{!"DetailedSummary", !910}
!910 = !{!911, !912, !913}
!911 = !{i32 950000, i64 500, i32 10}
!912 = !{i32 990000, i64 100, i32 20}
!913 = !{i32 999999, i64 1, i32 100}

!1000 = !{!"function_entry_count", i64 1000}
!10 = !{!"function_entry_count", i64 10}
