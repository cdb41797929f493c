package check

import "strings"

// standardHeaders are those of ISO C and C++. GCC's bits/stdc++.h only gathers them.
var standardHeaders = strings.Fields(`
	assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h iso646.h limits.h locale.h math.h
	setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbit.h stdbool.h stdckdint.h stddef.h stdint.h
	stdio.h stdlib.h stdnoreturn.h string.h tgmath.h threads.h time.h uchar.h wchar.h wctype.h

	cassert ccomplex cctype cerrno cfenv cfloat cinttypes ciso646 climits clocale cmath csetjmp csignal
	cstdalign cstdarg cstdbool cstddef cstdint cstdio cstdlib cstring ctgmath ctime cuchar cwchar cwctype

	algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex concepts
	condition_variable coroutine deque exception execution expected filesystem flat_map flat_set format
	forward_list fstream functional future generator initializer_list inplace_vector iomanip ios iosfwd
	iostream istream iterator latch limits list locale map mdspan memory memory_resource mutex new numbers
	numeric optional ostream print queue random ranges ratio regex scoped_allocator semaphore set
	shared_mutex source_location span spanstream sstream stack stacktrace stdexcept stdfloat stop_token
	streambuf string string_view strstream syncstream system_error thread tuple type_traits typeindex
	typeinfo unordered_map unordered_set utility valarray variant vector version

	bits/stdc++.h`)

// threadNames are the words in a source that start a thread, and threadSymbols
// parts of what the linker then asks a library for.
var (
	threadNames   = strings.Fields(`thread jthread async thrd_create pthread_create`)
	threadSymbols = strings.Fields(`_M_start_thread thrd_create pthread_create`)
)

// systemCalls get memory, processes or code past the standard library. No header
// need name them, since the standard ones drag their declarations in.
var systemCalls = strings.Fields(`
	fork vfork clone popen system posix_spawn posix_spawnp execl execlp execle execv execvp execve
	syscall mmap mmap64 mprotect madvise mlock sbrk brk shmget shm_open memfd_create dlopen dlsym`)
