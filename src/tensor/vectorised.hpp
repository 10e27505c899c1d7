#pragma once

// The widest vectors that the processor has are chosen when the program starts. Clang cannot do that for a
// template.
#ifdef __clang__
#define ICC_VECTORISED
#else
#define ICC_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#endif
