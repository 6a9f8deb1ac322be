; Parts of the generated module. It gets only those that it mentions.
;: free
declare void @free(i8*)
;: malloc
declare i8* @malloc(i64)
;: calloc
declare i8* @calloc(i64, i64)
;: realloc
declare i8* @realloc(i8*, i64)
;: memcpy
declare i8* @memcpy(i8*, i8*, i64)
;: memcmp
declare i32 @memcmp(i8*, i8*, i64)
;: abort
declare void @abort() noreturn
;: dprintf
declare i32 @dprintf(i32, i8*, ...)
;: getentropy
declare i32 @getentropy(i8*, i64)
;: printf
declare i32 @printf(i8*, ...)
;: scanf
declare i32 @scanf(i8*, ...)
;: putchar
declare i32 @putchar(i32)
;: fail_with
@fail.format = private constant [6 x i8] c"%.*s\0A\00"
define internal void @fail_with(%string %message) cold noreturn {
  %bytes = extractvalue %string %message, 0
  %length = extractvalue %string %message, 1
  call i32 (i32, i8*, ...) @dprintf(i32 2, i8* bitcast ([6 x i8]* @fail.format to i8*), i32 %length, i8* %bytes)
  call void @abort()
  unreachable
}
;: require_memory
define internal void @require_memory(i8* %memory) {
  %failed = icmp eq i8* %memory, null
  br i1 %failed, label %exhausted, label %done
exhausted:
  call void @abort()
  unreachable
done:
  ret void
}
;: allocate_zeros
define internal noalias i8* @allocate_zeros(i64 %size) {
  %some = or i64 %size, 1
  %memory = call i8* @calloc(i64 %some, i64 1)
  call void @require_memory(i8* %memory)
  ret i8* %memory
}
;: allocate_copy
define internal noalias i8* @allocate_copy(i8* %original, i64 %used, i64 %size) {
  %memory = call i8* @malloc(i64 %size)
  call void @require_memory(i8* %memory)
  call i8* @memcpy(i8* %memory, i8* %original, i64 %used)
  ret i8* %memory
}
;: grow_list
; Gives a list of any type room for as many items again, in memory of its own.
define internal void @grow_list(%string* %list, i64 %item_size) noinline {
  %old = load %string, %string* %list
  %items = extractvalue %string %old, 0
  %length = extractvalue %string %old, 1
  %capacity = extractvalue %string %old, 2
  %count = zext i32 %length to i64
  %twice = shl i64 %count, 1
  %room = add i64 %twice, 4
  %size = mul i64 %room, %item_size
  %too_long = icmp ugt i64 %room, 2147483647
  br i1 %too_long, label %exhausted, label %allocate
exhausted:
  call void @abort()
  unreachable
allocate:
  %is_borrowed = icmp eq i32 %capacity, 0
  br i1 %is_borrowed, label %borrowed, label %owned
borrowed:
  %used = mul i64 %count, %item_size
  %copied = call i8* @allocate_copy(i8* %items, i64 %used, i64 %size)
  br label %done
owned:
  %moved = call i8* @realloc(i8* %items, i64 %size)
  call void @require_memory(i8* %moved)
  br label %done
done:
  %memory = phi i8* [ %copied, %borrowed ], [ %moved, %owned ]
  %larger = trunc i64 %room to i32
  %with_items = insertvalue %string %old, i8* %memory, 0
  %new = insertvalue %string %with_items, i32 %larger, 2
  store %string %new, %string* %list
  ret void
}
;: compare_strings
; UTF-8 has the order of its code points.
define internal i32 @compare_strings(%string %a, %string %b) {
  %a.bytes = extractvalue %string %a, 0
  %b.bytes = extractvalue %string %b, 0
  %a.length = extractvalue %string %a, 1
  %b.length = extractvalue %string %b, 1
  %by_length = sub i32 %a.length, %b.length
  %a.is_shorter = icmp slt i32 %by_length, 0
  %common = select i1 %a.is_shorter, i32 %a.length, i32 %b.length
  %size = zext i32 %common to i64
  %by_bytes = call i32 @memcmp(i8* %a.bytes, i8* %b.bytes, i64 %size)
  %is_tie = icmp eq i32 %by_bytes, 0
  %order = select i1 %is_tie, i32 %by_length, i32 %by_bytes
  ret i32 %order
}
;: strings_differ
define internal i32 @strings_differ(%string %a, %string %b) {
  %a.length = extractvalue %string %a, 1
  %b.length = extractvalue %string %b, 1
  %same_length = icmp eq i32 %a.length, %b.length
  br i1 %same_length, label %compare, label %differ
compare:
  %order = call i32 @compare_strings(%string %a, %string %b)
  ret i32 %order
differ:
  ret i32 1
}
;: entropy
; If the system has none to give, the stack's address is all that an outsider does not know.
define internal i64 @entropy() cold {
  %number.addr = alloca i64
  %address = ptrtoint i64* %number.addr to i64
  store i64 %address, i64* %number.addr
  %bytes = bitcast i64* %number.addr to i8*
  call i32 @getentropy(i8* %bytes, i64 8)
  %number = load i64, i64* %number.addr
  ret i64 %number
}
;: unit_at
define internal i32 @unit_at(%string %text, i32 %at) {
  %bytes = extractvalue %string %text, 0
  %address = getelementptr i8, i8* %bytes, i32 %at
  %byte = load i8, i8* %address
  %unit = zext i8 %byte to i32
  ret i32 %unit
}
;: hash_string
; Eight bytes at a time, and then one at a time. The tables mix it further.
define internal i64 @hash_string(%string %text) {
entry:
  %bytes = extractvalue %string %text, 0
  %length = extractvalue %string %text, 1
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %mix ]
  %hash = phi i64 [ 1, %entry ], [ %mixed, %mix ]
  %left = sub i32 %length, %at
  %address = getelementptr i8, i8* %bytes, i32 %at
  %has_word = icmp sge i32 %left, 8
  br i1 %has_word, label %read_word, label %tail
read_word:
  %word.addr = bitcast i8* %address to i64*
  %word = load i64, i64* %word.addr, align 1
  br label %mix
tail:
  %has_byte = icmp sgt i32 %left, 0
  br i1 %has_byte, label %read_byte, label %done
read_byte:
  %byte = load i8, i8* %address
  %wide = zext i8 %byte to i64
  br label %mix
mix:
  %piece = phi i64 [ %word, %read_word ], [ %wide, %read_byte ]
  %step = phi i32 [ 8, %read_word ], [ 1, %read_byte ]
  %next = add i32 %at, %step
  %joined = xor i64 %hash, %piece
  %product = mul i64 %joined, 5871781006564002453
  %high = lshr i64 %product, 32
  %mixed = xor i64 %product, %high
  br label %loop
done:
  ret i64 %hash
}
;: trailing_zeros_i32
declare i32 @llvm.cttz.i32(i32, i1)
define internal i32 @trailing_zeros_i32(i32 %bits) {
  %count = call i32 @llvm.cttz.i32(i32 %bits, i1 true)
  ret i32 %count
}
;: trailing_zeros_i64
declare i64 @llvm.cttz.i64(i64, i1)
define internal i32 @trailing_zeros_i64(i64 %bits) {
  %wide = call i64 @llvm.cttz.i64(i64 %bits, i1 true)
  %count = trunc i64 %wide to i32
  ret i32 %count
}
;: f32
declare float @llvm.arithmetic.fence.f32(float)
;: f64
declare double @llvm.arithmetic.fence.f64(double)
;: prefetch
declare void @llvm.prefetch.p0i8(i8*, i32, i32, i32)
define internal void @prefetch(i8* %address) {
  call void @llvm.prefetch.p0i8(i8* %address, i32 0, i32 3, i32 1)
  ret void
}
;: matches16_i32
define internal i32 @matches16_i32(i32* %first, i32 %value) {
  %group.addr = bitcast i32* %first to <16 x i32>*
  %group = load <16 x i32>, <16 x i32>* %group.addr, align 4
  %one = insertelement <16 x i32> undef, i32 %value, i32 0
  %all = shufflevector <16 x i32> %one, <16 x i32> undef, <16 x i32> zeroinitializer
  %lanes = icmp eq <16 x i32> %group, %all
  %bits = bitcast <16 x i1> %lanes to i16
  %wide = zext i16 %bits to i32
  ret i32 %wide
}
;: count_lanes
declare i32 @llvm.vector.reduce.add.v16i32(<16 x i32>)
define internal i32 @count_lanes(<16 x i1> %lanes) alwaysinline {
  %ones = zext <16 x i1> %lanes to <16 x i32>
  %count = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %ones)
  ret i32 %count
}
;: count_below16_i32
define internal i32 @count_below16_i32(i32* %first, i32 %value) {
  %group.addr = bitcast i32* %first to <16 x i32>*
  %group = load <16 x i32>, <16 x i32>* %group.addr, align 4
  %one = insertelement <16 x i32> undef, i32 %value, i32 0
  %all = shufflevector <16 x i32> %one, <16 x i32> undef, <16 x i32> zeroinitializer
  %lanes = icmp slt <16 x i32> %group, %all
  %count = call i32 @count_lanes(<16 x i1> %lanes)
  ret i32 %count
}
;: count_below16_i64
define internal i32 @count_below16_i64(i64* %first, i64 %value) {
  %group.addr = bitcast i64* %first to <16 x i64>*
  %group = load <16 x i64>, <16 x i64>* %group.addr, align 4
  %one = insertelement <16 x i64> undef, i64 %value, i32 0
  %all = shufflevector <16 x i64> %one, <16 x i64> undef, <16 x i32> zeroinitializer
  %lanes = icmp slt <16 x i64> %group, %all
  %count = call i32 @count_lanes(<16 x i1> %lanes)
  ret i32 %count
}
;: new_handle
; A trace's handles last until it ends, in a chain that shows them to be in use.
@new_handle.last = internal global i8* null
define internal i8* @new_handle(i64 %size) {
  %with_link = add i64 %size, 8
  %memory = call i8* @allocate_zeros(i64 %with_link)
  %link = bitcast i8* %memory to i8**
  %previous = load i8*, i8** @new_handle.last
  store i8* %previous, i8** %link
  store i8* %memory, i8** @new_handle.last
  %handle = getelementptr i8, i8* %memory, i32 8
  ret i8* %handle
}
;: long_format
@long_format = private constant [5 x i8] c"%lld\00"
;: read_long
define internal i64 @read_long() {
  %number.addr = alloca i64
  store i64 0, i64* %number.addr
  call i32 (i8*, ...) @scanf(i8* bitcast ([5 x i8]* @long_format to i8*), i64* %number.addr)
  %number = load i64, i64* %number.addr
  ret i64 %number
}
;: print_i64
define internal void @print_i64(i64 %number) {
  call i32 (i8*, ...) @printf(i8* bitcast ([5 x i8]* @long_format to i8*), i64 %number)
  ret void
}
;: print_i32
define internal void @print_i32(i32 %number) {
  %wide = sext i32 %number to i64
  call void @print_i64(i64 %wide)
  ret void
}
;: print_string
define internal void @print_string(%string %text) {
entry:
  %bytes = extractvalue %string %text, 0
  %length = extractvalue %string %text, 1
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %at, %length
  br i1 %more, label %body, label %done
body:
  %address = getelementptr i8, i8* %bytes, i32 %at
  %byte = load i8, i8* %address
  %wide = zext i8 %byte to i32
  call i32 @putchar(i32 %wide)
  %next = add i32 %at, 1
  br label %loop
done:
  ret void
}
