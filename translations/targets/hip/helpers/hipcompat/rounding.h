// Arithmetic in a named rounding. Each operation rounds to nearest, works out on which side the exact result lies,
// and steps to the neighbouring value if that is the one asked for.

//: Rounding
enum class Rounding { nearest, down, up, zero };

//: must_step
// How a rounded value's bits must change: +1 away from zero, -1 towards it, or 0. `error` is exact minus rounded.
template <typename T>
__host__ __device__ inline int must_step(Rounding mode, bool negative, T error) {
    bool wants_up = mode == Rounding::up || (mode == Rounding::zero && negative);
    if (mode == Rounding::nearest || !(wants_up ? error > 0 : error < 0)) return 0;
    return wants_up != negative ? 1 : -1;
}

//: rerounded
// Turns a result that was rounded to nearest into one rounded as `mode` says. Only the error's sign counts.
__device__ inline float rerounded(Rounding mode, float nearest, double error) {
    int bits = __float_as_int(nearest);
    return __int_as_float(bits + must_step(mode, bits < 0, error));
}
__device__ inline double rerounded(Rounding mode, double nearest, double error) {
    long long bits = __double_as_longlong(nearest);
    return __longlong_as_double(bits + must_step(mode, bits < 0, error));
}

//: sum_error
// What rounding lost in sum = a + b, exactly.
template <typename T>
__device__ inline T sum_error(T a, T b, T sum) {
#pragma clang fp contract(off)
    return fabs(a) > fabs(b) ? (a - sum) + b : (b - sum) + a;
}

//: product_side
// The sign of a * b - c. A difference too small to represent still leaves its sign on the zero.
template <typename T>
__device__ inline int product_side(T a, T b, T c) {
    T over = fma(a, b, -c), under = fma(-a, b, c);
    return over != over ? 0 : int(bool(signbit(under))) - int(bool(signbit(over)));
}

//: rounded_add
template <typename T>
__device__ inline T rounded_add(Rounding mode, T a, T b) {
#pragma clang fp contract(off)
    T sum = mode == Rounding::down ? -(-a - b) : a + b;  // rounding down, x - x is -0
    return rerounded(mode, sum, sum_error(a, b, sum));
}

//: rounded_mul
template <typename T>
__device__ inline T rounded_mul(Rounding mode, T a, T b) {
#pragma clang fp contract(off)
    T product = a * b;
    return rerounded(mode, product, product_side(a, b, product));
}

//: rounded_div
template <typename T>
__device__ inline T rounded_div(Rounding mode, T a, T b) {
    T quotient = a / b;
    int side = product_side(quotient, b, a);
    return rerounded(mode, quotient, b < 0 ? side : -side);
}

//: rounded_sqrt
template <typename T>
__device__ inline T rounded_sqrt(Rounding mode, T a) {
    T root = sqrt(a);
    return rerounded(mode, root, a > 0 ? -product_side(root, root, a) : 0);
}

//: fma_error
// Has the sign of a * b + c - result. The terms are scaled so that none overflows or underflows.
__device__ inline double fma_error(double a, double b, double c, double result) {
#pragma clang fp contract(off)
    if (a == 0 || b == 0 || !isfinite(a) || !isfinite(b) || !isfinite(c)) return 0;
    if (isinf(result)) return -result;
    int a_exponent, b_exponent;
    double x = frexp(a, &a_exponent), y = frexp(b, &b_exponent), z = ldexp(c, -a_exponent - b_exponent);
    double high = x * y, low = fma(x, y, -high);
    if (fabs(z) > 1e60) return high;
    if (c != 0 && fabs(z) < 1e-60) z = copysign(1e-60, c);
    double sum = high + z, lost = sum_error(high, z, sum), tail = lost + low;
    return sum - ldexp(result, -a_exponent - b_exponent) + tail + sum_error(lost, low, tail);
}

//: rounded_fma
template <typename T>
__device__ inline T rounded_fma(Rounding mode, T a, T b, T c) {
    T result = mode == Rounding::down ? -fma(-a, b, -c) : fma(a, b, c);  // rounding down, x - x is -0
    return rerounded(mode, result, fma_error(a, b, c, result));
}

//: fadd_rd fadd_ru fadd_rz
__device__ inline float fadd_rd(float a, float b) { return rounded_add(Rounding::down, a, b); }
__device__ inline float fadd_ru(float a, float b) { return rounded_add(Rounding::up, a, b); }
__device__ inline float fadd_rz(float a, float b) { return rounded_add(Rounding::zero, a, b); }

//: fsub_rd fsub_ru fsub_rz
__device__ inline float fsub_rd(float a, float b) { return rounded_add(Rounding::down, a, -b); }
__device__ inline float fsub_ru(float a, float b) { return rounded_add(Rounding::up, a, -b); }
__device__ inline float fsub_rz(float a, float b) { return rounded_add(Rounding::zero, a, -b); }

//: fmul_rd fmul_ru fmul_rz
__device__ inline float fmul_rd(float a, float b) { return rounded_mul(Rounding::down, a, b); }
__device__ inline float fmul_ru(float a, float b) { return rounded_mul(Rounding::up, a, b); }
__device__ inline float fmul_rz(float a, float b) { return rounded_mul(Rounding::zero, a, b); }

//: fdiv_rd fdiv_ru fdiv_rz
__device__ inline float fdiv_rd(float a, float b) { return rounded_div(Rounding::down, a, b); }
__device__ inline float fdiv_ru(float a, float b) { return rounded_div(Rounding::up, a, b); }
__device__ inline float fdiv_rz(float a, float b) { return rounded_div(Rounding::zero, a, b); }

//: frcp_rd frcp_ru frcp_rz
__device__ inline float frcp_rd(float a) { return rounded_div(Rounding::down, 1.0f, a); }
__device__ inline float frcp_ru(float a) { return rounded_div(Rounding::up, 1.0f, a); }
__device__ inline float frcp_rz(float a) { return rounded_div(Rounding::zero, 1.0f, a); }

//: fsqrt_rd fsqrt_ru fsqrt_rz
__device__ inline float fsqrt_rd(float a) { return rounded_sqrt(Rounding::down, a); }
__device__ inline float fsqrt_ru(float a) { return rounded_sqrt(Rounding::up, a); }
__device__ inline float fsqrt_rz(float a) { return rounded_sqrt(Rounding::zero, a); }

//: fmaf_rd fmaf_ru fmaf_rz
__device__ inline float fmaf_rd(float a, float b, float c) { return rounded_fma(Rounding::down, a, b, c); }
__device__ inline float fmaf_ru(float a, float b, float c) { return rounded_fma(Rounding::up, a, b, c); }
__device__ inline float fmaf_rz(float a, float b, float c) { return rounded_fma(Rounding::zero, a, b, c); }

//: fmaf_ieee_rd fmaf_ieee_rn fmaf_ieee_ru fmaf_ieee_rz
// These keep subnormal numbers, as AMD's chips do unless they are told to flush them.
__device__ inline float fmaf_ieee_rd(float a, float b, float c) { return rounded_fma(Rounding::down, a, b, c); }
__device__ inline float fmaf_ieee_rn(float a, float b, float c) { return fmaf(a, b, c); }
__device__ inline float fmaf_ieee_ru(float a, float b, float c) { return rounded_fma(Rounding::up, a, b, c); }
__device__ inline float fmaf_ieee_rz(float a, float b, float c) { return rounded_fma(Rounding::zero, a, b, c); }

//: fadd_rn
// Never fused into a multiply-add, which HIP's __fadd_rn may be.
__device__ inline float fadd_rn(float a, float b) {
#pragma clang fp contract(off)
    return a + b;
}

//: fsub_rn
// Never fused into a multiply-add, which HIP's __fsub_rn may be.
__device__ inline float fsub_rn(float a, float b) {
#pragma clang fp contract(off)
    return a - b;
}

//: fmul_rn
// Never fused into a multiply-add, which HIP's __fmul_rn may be.
__device__ inline float fmul_rn(float a, float b) {
#pragma clang fp contract(off)
    return a * b;
}

//: dadd_rd dadd_ru dadd_rz
__device__ inline double dadd_rd(double a, double b) { return rounded_add(Rounding::down, a, b); }
__device__ inline double dadd_ru(double a, double b) { return rounded_add(Rounding::up, a, b); }
__device__ inline double dadd_rz(double a, double b) { return rounded_add(Rounding::zero, a, b); }

//: dsub_rd dsub_ru dsub_rz
__device__ inline double dsub_rd(double a, double b) { return rounded_add(Rounding::down, a, -b); }
__device__ inline double dsub_ru(double a, double b) { return rounded_add(Rounding::up, a, -b); }
__device__ inline double dsub_rz(double a, double b) { return rounded_add(Rounding::zero, a, -b); }

//: dmul_rd dmul_ru dmul_rz
__device__ inline double dmul_rd(double a, double b) { return rounded_mul(Rounding::down, a, b); }
__device__ inline double dmul_ru(double a, double b) { return rounded_mul(Rounding::up, a, b); }
__device__ inline double dmul_rz(double a, double b) { return rounded_mul(Rounding::zero, a, b); }

//: ddiv_rd ddiv_ru ddiv_rz
__device__ inline double ddiv_rd(double a, double b) { return rounded_div(Rounding::down, a, b); }
__device__ inline double ddiv_ru(double a, double b) { return rounded_div(Rounding::up, a, b); }
__device__ inline double ddiv_rz(double a, double b) { return rounded_div(Rounding::zero, a, b); }

//: drcp_rd drcp_ru drcp_rz
__device__ inline double drcp_rd(double a) { return rounded_div(Rounding::down, 1.0, a); }
__device__ inline double drcp_ru(double a) { return rounded_div(Rounding::up, 1.0, a); }
__device__ inline double drcp_rz(double a) { return rounded_div(Rounding::zero, 1.0, a); }

//: dsqrt_rd dsqrt_ru dsqrt_rz
__device__ inline double dsqrt_rd(double a) { return rounded_sqrt(Rounding::down, a); }
__device__ inline double dsqrt_ru(double a) { return rounded_sqrt(Rounding::up, a); }
__device__ inline double dsqrt_rz(double a) { return rounded_sqrt(Rounding::zero, a); }

//: fma_rd fma_ru fma_rz
__device__ inline double fma_rd(double a, double b, double c) { return rounded_fma(Rounding::down, a, b, c); }
__device__ inline double fma_ru(double a, double b, double c) { return rounded_fma(Rounding::up, a, b, c); }
__device__ inline double fma_rz(double a, double b, double c) { return rounded_fma(Rounding::zero, a, b, c); }

//: dadd_rn
// Never fused into a multiply-add, which HIP's __dadd_rn may be.
__device__ inline double dadd_rn(double a, double b) {
#pragma clang fp contract(off)
    return a + b;
}

//: dsub_rn
// Never fused into a multiply-add, which HIP's __dsub_rn may be.
__device__ inline double dsub_rn(double a, double b) {
#pragma clang fp contract(off)
    return a - b;
}

//: dmul_rn
// Never fused into a multiply-add, which HIP's __dmul_rn may be.
__device__ inline double dmul_rn(double a, double b) {
#pragma clang fp contract(off)
    return a * b;
}

//: fsqrt_rn
// Correctly rounded. HIP's __fsqrt_rn is the hardware's approximation.
__device__ inline float fsqrt_rn(float a) { return __builtin_sqrtf(a); }

//: frsqrt_rn
// Correctly rounded. HIP's __frsqrt_rn is the hardware's approximation.
__device__ inline float frsqrt_rn(float a) { return float(1.0 / sqrt(double(a))); }
