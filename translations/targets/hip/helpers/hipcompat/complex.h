// The complex functions that square their operands in HIP, and so overflow or vanish where CUDA's do not.

//: scaled_abs (plain)
#include <math.h>
template <class T>
__host__ __device__ inline T scaled_abs(T x, T y) {
    x = fabs(x), y = fabs(y);
    const T larger = x > y ? x : y, smaller = x > y ? y : x, ratio = smaller / larger;
    return larger == 0 || larger == T(INFINITY) ? x + y : larger * sqrt(1 + ratio * ratio);
}

//: scaled_quotient (plain)
#include <math.h>
template <class C>
__host__ __device__ inline C scaled_quotient(C a, C b) {
    const auto scale = 1 / (fabs(b.x) + fabs(b.y));
    a.x *= scale, a.y *= scale, b.x *= scale, b.y *= scale;
    const auto inverse = 1 / (b.x * b.x + b.y * b.y);
    return {(a.x * b.x + a.y * b.y) * inverse, (a.y * b.x - a.x * b.y) * inverse};
}

//: Cabsf (plain)
__host__ __device__ inline float Cabsf(float2 z) { return scaled_abs<float>(z.x, z.y); }

//: Cabs (plain)
__host__ __device__ inline double Cabs(double2 z) { return scaled_abs<double>(z.x, z.y); }

//: Cdivf (plain)
__host__ __device__ inline float2 Cdivf(float2 a, float2 b) { return scaled_quotient(a, b); }

//: Cdiv (plain)
__host__ __device__ inline double2 Cdiv(double2 a, double2 b) { return scaled_quotient(a, b); }
