/* Included before every C and C++ source, so that what Visual C++ adds to the
   language builds with other compilers too. */
#ifndef PODIUM_VISUALC_H
#define PODIUM_VISUALC_H

/* The build pops each of these where a source declares the type itself. */
#pragma push_macro("__int8")
#pragma push_macro("__int16")
#pragma push_macro("__int32")
#pragma push_macro("__int64")
#pragma push_macro("_TCHAR")

#ifdef __MINGW32__
#include <_mingw.h>
#elif !defined(_MSC_VER)

#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#define __cdecl
#define __fastcall
#define __stdcall

/* Forcing it would make an error of recursion, which Visual C++ allows. */
#ifdef __cplusplus
#define __forceinline inline
#else
#define __forceinline __inline__ __attribute__((__gnu_inline__))
#endif

#endif

#define _TCHAR char
#define _tmain main

#endif
