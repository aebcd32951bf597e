//: half_operators
// ROCm 6.2 has these for the device only. They are templates, so those of a ROCm that has them on the host come first.
#include <hip/hip_fp16.h>
#include <type_traits>
namespace half_operators {

template <typename H, typename Result = H>
using Half = typename std::enable_if<std::is_same<H, __half>::value, Result>::type;
template <typename H>
using Halves = typename std::enable_if<std::is_same<H, __half2>::value, H>::type;

#define CROSSWARP_ARITHMETIC(op)                                                                                   \
    template <typename H> Half<H> operator op(const H &a, const H &b) { return float(a) op float(b); }             \
    template <typename H> Halves<H> operator op(const H &a, const H &b) { return H(a.x op b.x, a.y op b.y); }      \
    template <typename H> Half<H> &operator op##=(H &a, const Half<H> &b) { return a = a op b; }                   \
    template <typename H> Halves<H> &operator op##=(H &a, const Halves<H> &b) { return a = a op b; }
#define CROSSWARP_COMPARISON(op) \
    template <typename H> Half<H, bool> operator op(const H &a, const H &b) { return float(a) op float(b); }
CROSSWARP_ARITHMETIC(+) CROSSWARP_ARITHMETIC(-) CROSSWARP_ARITHMETIC(*) CROSSWARP_ARITHMETIC(/)
CROSSWARP_COMPARISON(==) CROSSWARP_COMPARISON(!=) CROSSWARP_COMPARISON(<) CROSSWARP_COMPARISON(<=)
CROSSWARP_COMPARISON(>) CROSSWARP_COMPARISON(>=)
#undef CROSSWARP_ARITHMETIC
#undef CROSSWARP_COMPARISON
template <typename H> Half<H> operator-(const H &a) { return -float(a); }

}  // namespace half_operators

//: pair_comparisons
// True only where both halves compare so. ROCm's differ when the halves disagree, and mix up those of a bfloat162.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
namespace pair_comparisons {

#ifndef __HIP_PLATFORM_NVIDIA__
#define CROSSWARP_BOTH(Pair, op)                                                           \
    CROSSWARP_PREFERRED __device__ inline bool operator op(const Pair &a, const Pair &b) { \
        return float(a.x) op float(b.x) && float(a.y) op float(b.y);                       \
    }
CROSSWARP_BOTH(__half2, !=) CROSSWARP_BOTH(__half2, <=) CROSSWARP_BOTH(__half2, >=)
CROSSWARP_BOTH(__hip_bfloat162, !=) CROSSWARP_BOTH(__hip_bfloat162, <=) CROSSWARP_BOTH(__hip_bfloat162, >=)
CROSSWARP_BOTH(__hip_bfloat162, <) CROSSWARP_BOTH(__hip_bfloat162, >)
#undef CROSSWARP_BOTH
#endif

}  // namespace pair_comparisons

//: half_order
// False where an operand is NaN. ROCm takes a >= b as !(a < b).
#include <hip/hip_fp16.h>
namespace half_order {

#ifndef __HIP_PLATFORM_NVIDIA__
CROSSWARP_PREFERRED __device__ inline bool operator<=(const __half &a, const __half &b) { return __hle(a, b); }
CROSSWARP_PREFERRED __device__ inline bool operator>=(const __half &a, const __half &b) { return __hge(a, b); }
#endif

}  // namespace half_order
