// Overloads of maths functions that CUDA has and HIP lacks. Those that are templates give way to a library that has
// its own.

//: real
#include <cmath>
#include <type_traits>
// What a maths function returns for an argument of type T.
template <class T>
using real = typename std::enable_if<std::is_arithmetic<T>::value,
                                     typename std::conditional<std::is_same<T, float>::value, float, double>::type>::type;

//: sin_of_half_turns
#include <cmath>
// sin(pi * (x + shift)), exact at the multiples of one half.
inline double sin_of_half_turns(double x, double shift) {
    long double r = std::remainder(x, 2.0) + static_cast<long double>(shift);
    if (std::fabs(r) > 0.5L) r = std::copysign(1.0L, r) - r;
    return static_cast<double>(std::sin(r * 3.14159265358979323846264338327950288L));
}

//: solve_erf
#include <cmath>
// The x >= 0 at which erf(x) is y and erfc(x) is rest, by Newton's method on whichever of the two is more exact.
inline double solve_erf(long double y, long double rest) {
    if (!(rest > 0)) return rest == 0 ? HUGE_VAL : NAN;
    long double x = y < 0.5L ? y : std::sqrt(-std::log(rest));
    for (int step = 0; step < 10; ++step) {
        const long double slope = 1.12837916709551257389615890312154517L * std::exp(-x * x), tail = std::erfc(x);
        x += (y < 0.5L ? y - std::erf(x) : tail * std::log(tail / rest)) / slope;
    }
    return static_cast<double>(x);
}

//: scaled_erfc
#include <cmath>
// exp(x * x) * erfc(x), by its asymptotic series where the factors would overflow.
inline double scaled_erfc(long double x) {
    if (x < 100) return static_cast<double>(std::exp(x * x) * std::erfc(x));
    const long double t = 0.5L / (x * x), series = 1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)));
    return static_cast<double>(0.564189583547756286948079451560772586L / x * series);
}

//: rsqrt
// CUDA's rsqrt on the host, and for a float on the device.
template <class T>
real<T> rsqrt(T x) { return 1 / std::sqrt(double(x)); }
template <class = void>
__device__ float rsqrt(float x) { return ::rsqrtf(x); }

//: rsqrtf
// CUDA's rsqrtf on the host.
template <class = void>
float rsqrtf(float x) { return rsqrt(double(x)); }

//: rcbrt
// CUDA's rcbrt on the host, and for a float on the device.
template <class T>
real<T> rcbrt(T x) { return 1 / std::cbrt(double(x)); }
template <class = void>
__device__ float rcbrt(float x) { return ::rcbrtf(x); }

//: rcbrtf
// CUDA's rcbrtf on the host.
template <class = void>
float rcbrtf(float x) { return rcbrt(double(x)); }

//: sinpi
// CUDA's sinpi on the host, and for a float on the device.
template <class T>
real<T> sinpi(T x) { return sin_of_half_turns(x, 0); }
template <class = void>
__device__ float sinpi(float x) { return ::sinpif(x); }

//: sinpif
// CUDA's sinpif on the host.
template <class = void>
float sinpif(float x) { return sinpi(double(x)); }

//: cospi
// CUDA's cospi on the host, and for a float on the device.
template <class T>
real<T> cospi(T x) { return sin_of_half_turns(x, 0.5); }
template <class = void>
__device__ float cospi(float x) { return ::cospif(x); }

//: cospif
// CUDA's cospif on the host.
template <class = void>
float cospif(float x) { return cospi(double(x)); }

//: erfinv
// CUDA's erfinv on the host, and for a float on the device.
template <class T>
real<T> erfinv(T x) { return std::copysign(solve_erf(std::fabs(x), 1.0L - std::fabs(x)), x); }
template <class = void>
__device__ float erfinv(float x) { return ::erfinvf(x); }

//: erfinvf
// CUDA's erfinvf on the host.
template <class = void>
float erfinvf(float x) { return erfinv(double(x)); }

//: erfcinv
// CUDA's erfcinv on the host, and for a float on the device.
template <class T>
real<T> erfcinv(T x) { return x > 1 ? -solve_erf(x - 1.0L, 2.0L - x) : solve_erf(1.0L - x, x); }
template <class = void>
__device__ float erfcinv(float x) { return ::erfcinvf(x); }

//: erfcinvf
// CUDA's erfcinvf on the host.
template <class = void>
float erfcinvf(float x) { return erfcinv(double(x)); }

//: erfcx
// CUDA's erfcx on the host, and for a float on the device.
template <class T>
real<T> erfcx(T x) { return scaled_erfc(x); }
template <class = void>
__device__ float erfcx(float x) { return ::erfcxf(x); }

//: erfcxf
// CUDA's erfcxf on the host.
template <class = void>
float erfcxf(float x) { return erfcx(double(x)); }

//: normcdf
// CUDA's normcdf on the host, and for a float on the device.
template <class T>
real<T> normcdf(T x) { return std::erfc(x * -0.707106781186547524400844362104849039L) / 2; }
template <class = void>
__device__ float normcdf(float x) { return ::normcdff(x); }

//: normcdff
// CUDA's normcdff on the host.
template <class = void>
float normcdff(float x) { return normcdf(double(x)); }

//: normcdfinv
// CUDA's normcdfinv on the host, and for a float on the device.
template <class T>
real<T> normcdfinv(T x) { return -std::sqrt(2.0) * erfcinv(2.0 * x); }
template <class = void>
__device__ float normcdfinv(float x) { return ::normcdfinvf(x); }

//: normcdfinvf
// CUDA's normcdfinvf on the host.
template <class = void>
float normcdfinvf(float x) { return normcdfinv(double(x)); }

//: sincospi
// CUDA's sincospi on the host.
template <class X, class T>
void sincospi(X x, T *sine, T *cosine) { *sine = sinpi(T(x)), *cosine = cospi(T(x)); }

//: sincospif
// CUDA's sincospif on the host.
template <class = void>
void sincospif(float x, float *sine, float *cosine) { sincospi(x, sine, cosine); }

//: pow
#include <cmath>
// CUDA raises a float to an int's power in double, as C++ asks. HIP's device does it in float.
CROSSWARP_PREFERRED __host__ __device__ inline double pow(float x, int n) { return ::pow(double(x), double(n)); }
