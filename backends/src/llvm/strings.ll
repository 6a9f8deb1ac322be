;: allocate_string
; Its bytes are not yet written.
define internal %string @allocate_string(i32 %length) {
  %capacity = or i32 %length, 1
  %size = zext i32 %capacity to i64
  %memory = call i8* @malloc(i64 %size)
  call void @require_memory(i8* %memory)
  %with_bytes = insertvalue %string undef, i8* %memory, 0
  %with_length = insertvalue %string %with_bytes, i32 %length, 1
  %text = insertvalue %string %with_length, i32 %capacity, 2
  ret %string %text
}
;: write_bytes
define internal void @write_bytes(%string %to, i32 %to.at, %string %from, i32 %from.at, i32 %count) {
  %to.bytes = extractvalue %string %to, 0
  %from.bytes = extractvalue %string %from, 0
  %to.first = getelementptr i8, i8* %to.bytes, i32 %to.at
  %from.first = getelementptr i8, i8* %from.bytes, i32 %from.at
  %size = zext i32 %count to i64
  call i8* @memcpy(i8* %to.first, i8* %from.first, i64 %size)
  ret void
}
;: concat_strings
define internal %string @concat_strings(%string %a, %string %b) {
  %a.length = extractvalue %string %a, 1
  %b.length = extractvalue %string %b, 1
  %length = add i32 %a.length, %b.length
  %too_long = icmp slt i32 %length, 0
  br i1 %too_long, label %exhausted, label %join
exhausted:
  call void @abort()
  unreachable
join:
  %text = call %string @allocate_string(i32 %length)
  call void @write_bytes(%string %text, i32 0, %string %a, i32 0, i32 %a.length)
  call void @write_bytes(%string %text, i32 %a.length, %string %b, i32 0, i32 %b.length)
  ret %string %text
}
;: utf8_starts_at
; Whether that byte starts a code point.
define internal i1 @utf8_starts_at(%string %text, i32 %at) {
  %byte = call i32 @unit_at(%string %text, i32 %at)
  %mark = and i32 %byte, 192
  %starts = icmp ne i32 %mark, 128
  ret i1 %starts
}
;: utf8_length
define internal i32 @utf8_length(%string %text) {
entry:
  %length = extractvalue %string %text, 1
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %body ]
  %count = phi i32 [ 0, %entry ], [ %counted, %body ]
  %more = icmp slt i32 %at, %length
  br i1 %more, label %body, label %done
body:
  %starts = call i1 @utf8_starts_at(%string %text, i32 %at)
  %one = zext i1 %starts to i32
  %counted = add i32 %count, %one
  %next = add nsw i32 %at, 1
  br label %loop
done:
  ret i32 %count
}
;: utf8_skip
; The offset that is so many code points after another, or else the end.
define internal i32 @utf8_skip(%string %text, i32 %from, i32 %count) {
entry:
  %length = extractvalue %string %text, 1
  br label %loop
loop:
  %at = phi i32 [ %from, %entry ], [ %next, %body ]
  %left = phi i32 [ %count, %entry ], [ %fewer, %body ]
  %more = icmp slt i32 %at, %length
  br i1 %more, label %body, label %done
body:
  %starts = call i1 @utf8_starts_at(%string %text, i32 %at)
  %one = zext i1 %starts to i32
  %fewer = sub i32 %left, %one
  %next = add nsw i32 %at, 1
  %is_there = icmp slt i32 %fewer, 0
  br i1 %is_there, label %done, label %loop
done:
  ret i32 %at
}
;: utf8_slice
define internal %string @utf8_slice(%string %text, i32 %from, i32 %to) {
  %count = sub i32 %to, %from
  %start = call i32 @utf8_skip(%string %text, i32 0, i32 %from)
  %end = call i32 @utf8_skip(%string %text, i32 %start, i32 %count)
  %length = sub i32 %end, %start
  %part = call %string @allocate_string(i32 %length)
  call void @write_bytes(%string %part, i32 0, %string %text, i32 %start, i32 %length)
  ret %string %part
}
;: string_has_at
; Whether the part fits in the text, and lies at that offset, which leaves room for it if it fits.
define internal i8 @string_has_at(%string %text, %string %part, i32 %at) {
  %text.length = extractvalue %string %text, 1
  %part.length = extractvalue %string %part, 1
  %fits = icmp sle i32 %part.length, %text.length
  br i1 %fits, label %compare, label %too_long
compare:
  %text.bytes = extractvalue %string %text, 0
  %part.bytes = extractvalue %string %part, 0
  %first = getelementptr i8, i8* %text.bytes, i32 %at
  %size = zext i32 %part.length to i64
  %order = call i32 @memcmp(i8* %first, i8* %part.bytes, i64 %size)
  %is_same = icmp eq i32 %order, 0
  %has = zext i1 %is_same to i8
  ret i8 %has
too_long:
  ret i8 0
}
;: string_starts_with
define internal i8 @string_starts_with(%string %text, %string %part) {
  %has = call i8 @string_has_at(%string %text, %string %part, i32 0)
  ret i8 %has
}
;: string_ends_with
define internal i8 @string_ends_with(%string %text, %string %part) {
  %text.length = extractvalue %string %text, 1
  %part.length = extractvalue %string %part, 1
  %at = sub i32 %text.length, %part.length
  %has = call i8 @string_has_at(%string %text, %string %part, i32 %at)
  ret i8 %has
}
;: string_contains
declare i8* @memmem(i8*, i64, i8*, i64)
define internal i8 @string_contains(%string %text, %string %part) {
  %text.bytes = extractvalue %string %text, 0
  %part.bytes = extractvalue %string %part, 0
  %text.length = extractvalue %string %text, 1
  %part.length = extractvalue %string %part, 1
  %text.size = zext i32 %text.length to i64
  %part.size = zext i32 %part.length to i64
  %first = call i8* @memmem(i8* %text.bytes, i64 %text.size, i8* %part.bytes, i64 %part.size)
  %is_found = icmp ne i8* %first, null
  %is_empty = icmp eq i32 %part.length, 0
  %either = or i1 %is_found, %is_empty
  %has = zext i1 %either to i8
  ret i8 %has
}
;: string_to_lower
define internal %string @string_to_lower(%string %text) {
entry:
  %length = extractvalue %string %text, 1
  %lower = call %string @allocate_string(i32 %length)
  %bytes = extractvalue %string %lower, 0
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %at, %length
  br i1 %more, label %body, label %done
body:
  %unit = call i32 @unit_at(%string %text, i32 %at)
  %old = trunc i32 %unit to i8
  %letter = sub i8 %old, 65
  %is_capital = icmp ult i8 %letter, 26
  %small = or i8 %old, 32
  %new = select i1 %is_capital, i8 %small, i8 %old
  %address = getelementptr i8, i8* %bytes, i32 %at
  store i8 %new, i8* %address
  %next = add nsw i32 %at, 1
  br label %loop
done:
  ret %string %lower
}
;: utf8_decode
define internal %list_of_int @utf8_decode(%string %text) {
entry:
  %length = extractvalue %string %text, 1
  %capacity = or i32 %length, 1
  %room = zext i32 %capacity to i64
  %size = shl i64 %room, 2
  %memory = call i8* @allocate_zeros(i64 %size)
  %points = bitcast i8* %memory to i32*
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %body ]
  %count = phi i32 [ 0, %entry ], [ %counted, %body ]
  %so_far = phi i32 [ 0, %entry ], [ %point, %body ]
  %more = icmp slt i32 %at, %length
  br i1 %more, label %body, label %done
body:
  %byte = call i32 @unit_at(%string %text, i32 %at)
  %is_lead = call i1 @utf8_starts_at(%string %text, i32 %at)
  %is_first = icmp eq i32 %at, 0
  %starts = or i1 %is_lead, %is_first
  %is_ascii = icmp ult i32 %byte, 128
  %leads_four = icmp uge i32 %byte, 240
  %lead.mask = select i1 %leads_four, i32 7, i32 31
  %mask = select i1 %is_ascii, i32 127, i32 %lead.mask
  %started = and i32 %byte, %mask
  %high = shl i32 %so_far, 6
  %low = and i32 %byte, 63
  %continued = or i32 %high, %low
  %point = select i1 %starts, i32 %started, i32 %continued
  %one = zext i1 %starts to i32
  %counted = add i32 %count, %one
  %last = sub i32 %counted, 1
  %address = getelementptr i32, i32* %points, i32 %last
  store i32 %point, i32* %address
  %next = add nsw i32 %at, 1
  br label %loop
done:
  %with_points = insertvalue %list_of_int undef, i32* %points, 0
  %with_count = insertvalue %list_of_int %with_points, i32 %count, 1
  %list = insertvalue %list_of_int %with_count, i32 %capacity, 2
  ret %list_of_int %list
}
;: utf8_encode
; From the last byte to the first.
define internal %string @utf8_encode(i32 %point) {
entry:
  %needs_two = icmp uge i32 %point, 128
  %needs_three = icmp uge i32 %point, 2048
  %needs_four = icmp uge i32 %point, 65536
  %up_to_two = select i1 %needs_two, i32 2, i32 1
  %up_to_three = select i1 %needs_three, i32 3, i32 %up_to_two
  %length = select i1 %needs_four, i32 4, i32 %up_to_three
  %text = call %string @allocate_string(i32 %length)
  %bytes = extractvalue %string %text, 0
  br label %loop
loop:
  %left = phi i32 [ %length, %entry ], [ %at, %tail ]
  %bits = phi i32 [ %point, %entry ], [ %high, %tail ]
  %at = sub i32 %left, 1
  %is_first = icmp eq i32 %at, 0
  br i1 %is_first, label %lead, label %tail
tail:
  %low = and i32 %bits, 63
  %marked = or i32 %low, 128
  %byte = trunc i32 %marked to i8
  %address = getelementptr i8, i8* %bytes, i32 %at
  store i8 %byte, i8* %address
  %high = lshr i32 %bits, 6
  br label %loop
lead:
  %ones = lshr i32 65280, %length
  %mark = select i1 %needs_two, i32 %ones, i32 0
  %lead.bits = or i32 %bits, %mark
  %lead.byte = trunc i32 %lead.bits to i8
  store i8 %lead.byte, i8* %bytes
  ret %string %text
}
