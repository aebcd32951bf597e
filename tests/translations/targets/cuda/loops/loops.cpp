// Loops as people write them. main() prints all that each leaves, so that a port can be compared as a whole.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

#define AT(i, j) ((i) * n + (j))
#define RESTRICT __restrict__
#define SIDE 12
typedef float real;
using Vector = std::vector<double>;
using std::size_t;

struct Particle {
    float x, v;
    int bounces;
};

struct Csr {
    int rows;
    const int *start, *column;
    const double* value;
};

double gain = 1.5;
constexpr int kRadius = 2;

static inline int index_of(int i, int j, int n) { return i * n + j; }
static double square(double x) { return x * x; }

void saxpy_restrict(size_t n, real a, const real* RESTRICT x, real* __restrict y) {
#pragma omp parallel for simd schedule(static)
    for (size_t i = 0; i < n; i++) y[i] += a * x[i];
}

void saxpy_vectors(double a, const Vector& x, Vector& y) {
    const auto n = x.size();
    const auto* in = x.data();
#pragma omp parallel
    {
#pragma omp for
        for (auto i = 0u; i < n; ++i) y[i] = std::fma(a, in[i], y[i]);
    }
}

template <typename T>
void saxpy_strided(int n, T a, const T x[], int incx, T y[], int incy) {
    int i;
    for (i = 0; i != n; i = i + 1) y[i * incy] = a * x[i * incx] + y[i * incy];
}

void scale_all(Vector& x) {
    for (auto& each : x) each = gain * square(each);
}

double dot_in_steps(const double* x, const double* y, long n) {
    double sum = 1.0;
    for (long i = 0; i + 1 < n; i += 2) sum = sum + x[i] * y[i] + x[i + 1] * y[i + 1];
    return sum;
}

void dot_to_pointer(int n, const double* x, const double* y, double* result) {
    double sum(0);
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < static_cast<int>(n); ++i) sum += x[i] * y[i];
    *result = std::sqrt(std::fabs(sum));
}

int extremes(int n, const double* x, double& low, double& high) {
    int positive = 0;
    for (int i = 0; i < n; ++i) {
        low = std::min(low, x[i]);
        if (x[i] > high) high = x[i];
        if (x[i] <= 0) continue;
        positive++;
    }
    return positive;
}

double quadrature(int n) {
    double sum = 0, x;
    const double width = 1.0 / n;
#pragma omp parallel for private(x) reduction(+ : sum)
    for (int i = 0; i < n; ++i) {
        x = (i + 0.5) * width;
        sum += 4 / (1 + x * x);
    }
    return sum * width;
}

void normalise(int n, double* x) {
    double total = 0;
    for (int i = 0; i < n; ++i) total += std::abs(x[i]);
    if (total == 0) return;
    for (int i = 0; i < n; ++i) x[i] /= total;
}

void stencil_macro(int n, const double* in, double* out) {
    int i, j, at;
#pragma omp parallel for private(j, at)
    for (i = 1; i <= n - 2; i++)
        for (j = 1; j <= n - 2; j++) {
            at = AT(i, j);
            out[at] = in[AT(i - 1, j)] + in[AT(i + 1, j)] + in[at - 1] + in[at + 1] - 4 * in[at];
        }
}

void stencil_guarded(int h, int w, const double* in, double* out) {
    for (int y = 0; y < h; ++y) {
        for (int x = 0; x < w; ++x) {
            if (y == 0 || x == 0 || y == h - 1 || x == w - 1) {
                out[index_of(y, x, w)] = in[index_of(y, x, w)];
            } else {
                out[index_of(y, x, w)] = in[index_of(y - 1, x, w)] + in[index_of(y + 1, x, w)] + in[y * w + x + 1];
            }
        }
    }
}

void stencil_clamped(int h, int w, const double* in, double* out) {
    const double weights[] = {1, 4, 6, 4, 1};
    for (int y = 0; y < h; ++y)
        for (int x = 0; x < w; ++x) {
            double sum = 0;
            for (int dy = -kRadius; dy <= kRadius; ++dy)
                for (int dx = -kRadius; dx <= kRadius; ++dx) {
                    int yy = std::min(std::max(y + dy, 0), h - 1), xx = x + dx;
                    if (xx < 0) xx = 0;
                    if (xx >= w) xx = w - 1;
                    sum += weights[dy + kRadius] * in[yy * w + xx];
                }
            out[y * w + x] = sum;
        }
}

void stencil_periodic(int n, int steps, double* u) {
    std::vector<double> next(n * n);
    for (int t = 0; t < steps; ++t) {
        for (int i = 0; i < n; ++i) {
            const double *up = u + (i + n - 1) % n * n, *row = &u[i * n];
            for (int j = 0; j < n; ++j) next[i * n + j] = 0.3 * (up[j] + row[(j + 1) % n] + row[j]);
        }
        std::memcpy(u, next.data(), n * n * sizeof(double));
    }
}

static void relax(const Vector& from, Vector& to, size_t side) {
#pragma omp parallel for collapse(2)
    for (size_t i = 1; i < side - 1; ++i)
        for (size_t j = 1; j < side - 1; ++j)
            to[i * side + j] = 0.5 * (from[(i - 1) * side + j] + from[i * side + j + 1]);
}

void stencil_with_a_step(Vector& grid, size_t n, int steps) {
    Vector next(grid);
    for (int step = 0; step < steps; ++step) {
        relax(grid, next, n);
        grid.swap(next);
    }
}

int stencil_to_convergence(int n, double* a, double* b) {
    double change = 1;
    int steps = 0;
    double *from = a, *to = b, *spare;
    while (change > 0.05 && steps < 50) {
        change = 0;
        for (int i = 1; i < n - 1; ++i) {
            to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
            change = fmax(change, fabs(to[i] - from[i]));
        }
        to[0] = to[1];
        spare = from;
        from = to;
        to = spare;
        ++steps;
    }
    return steps;
}

void stencil_in_turns(int n, int steps, double* a, double* b) {
    for (int t = 0; t < steps; t++) {
        const double* in = t % 2 ? b : a;
        double* out = t % 2 ? a : b;
        for (int i = 1; i < n - 1; i++) out[i] = 0.5 * (in[i - 1] + in[i + 1]);
    }
}

void stencil_rows(double a[SIDE][SIDE], double (*b)[SIDE], int steps) {
    for (int t = 0; t < steps; t++) {
        for (int i = 1; i < SIDE - 1; i++)
            for (int j = 1; j < SIDE - 1; j++) b[i][j] = 0.25 * (a[i][j - 1] + a[i][j + 1] + a[i + 1][j] + a[i - 1][j]);
        for (int i = 1; i < SIDE - 1; i++)
            for (int j = 1; j < SIDE - 1; j++) a[i][j] = b[i][j];
    }
}

void product_ikj(const Vector& a, const Vector& b, Vector& c, int n) {
    std::fill(c.begin(), c.end(), 0.0);
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
        for (int k = 0; k < n; ++k) {
            const double factor = a[i * n + k];
            for (int j = 0; j < n; ++j) c[i * n + j] += factor * b[k * n + j];
        }
}

void product_cleared_by_rows(int n, const double* a, double* c) {
    for (int i = 0; i < n; ++i) {
        for (int j = 0; j < n; ++j) c[i * n + j] = 0;
        for (int k = 0; k < n; ++k)
            for (int j = 0; j < n; ++j) c[i * n + j] += a[i * n + k] * a[k * n + j];
    }
}

void product_by_columns(int m, int n, int k, const double* a, int lda, const double* b, int ldb, double* c, int ldc) {
    for (int i = 0; i < m; ++i)
        for (int j = 0; j < n; ++j) {
            c[i + (size_t)j * ldc] = 0;
            for (int p = 0; p < k; ++p) c[i + (size_t)j * ldc] += a[i + p * lda] * b[p + j * ldb];
        }
}

void product_in_tiles(int n, const double* a, const double* b, double* c) {
    constexpr int kTile = 4;
    for (int top = 0; top < n; top += kTile)
        for (int first = 0; first < n; first += kTile)
            for (int i = top; i < std::min(top + kTile, n); ++i)
                for (int k = first; k < std::min(first + kTile, n); ++k)
                    for (int j = 0; j < n; ++j) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void product_of_a_triangle(int n, const double* a, double* c) {
    for (int i = 0; i < n; ++i)
        for (int j = 0; j <= i; ++j) c[i * n + j] = a[i * n + j] * a[j * n + i];
}

void sparse_product(const Csr& a, const double* x, double* y) {
    for (int row = 0; row < a.rows; ++row) {
        double sum = 0;
        for (int entry = a.start[row]; entry < a.start[row + 1]; ++entry) sum += a.value[entry] * x[a.column[entry]];
        y[row] = sum;
    }
}

void histogram(int n, const int* bin, double* counts) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
#pragma omp atomic
        counts[bin[i]] += 1;
    }
}

void withdraw(int n, const int* account, double* balances) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
#pragma omp atomic
        balances[account[i]] -= unsigned(i + 1);
    }
}

namespace physics {
void move(std::vector<Particle>& particles, float dt) {
    for (size_t i = 0; i < particles.size(); ++i) {
        Particle& p = particles[i];
        p.x += dt * p.v;
        if (p.x < 0) p.v = -p.v, p.bounces++;
    }
}
}  // namespace physics

template <class Number = double>
static std::vector<Number> make(int count) {
    static int seed;
    std::vector<Number> numbers(count);
    for (Number& number : numbers) number = Number(std::sin(++seed * 1.7));
    return numbers;
}

template <class Numbers>
static void print(const char* name, const Numbers& numbers) {
    std::printf("%s", name);
    for (double number : numbers) std::printf(" %.17g", number);
    std::printf("\n");
}

// Arrays are as small as they may be, and fresh for each call.
#define TRY(function, x_count, y_count, ...)            \
    {                                                   \
        Vector xs = make(x_count), ys = make(y_count);  \
        double *x = xs.data(), *y = ys.data();          \
        __VA_ARGS__;                                    \
        xs.insert(xs.end(), ys.begin(), ys.end());      \
        print(#function, xs);                           \
    }

int main() {
    auto floats = make<float>(300), sums = make<float>(300);
    saxpy_restrict(300, 2, floats.data(), sums.data());
    print("saxpy_restrict", sums);
    TRY(saxpy_vectors, 300, 300, saxpy_vectors(2, xs, ys))
    TRY(saxpy_strided, 599, 898, saxpy_strided<double>(300, 2, x, 2, y, 3))
    TRY(scale_all, 300, 0, scale_all(xs))
    TRY(dot_in_steps, 901, 901, x[0] = dot_in_steps(x, y, 901))
    TRY(dot_to_pointer, 700, 700, dot_to_pointer(700, x, y, x))
    TRY(extremes, 700, 3, y[0] = extremes(700, x, y[1], y[2]))
    TRY(quadrature, 1, 0, x[0] = quadrature(1000))
    TRY(normalise, 300, 0, normalise(300, x))
    TRY(stencil_macro, 35 * 35, 35 * 35, stencil_macro(35, x, y))
    TRY(stencil_guarded, 9 * 35, 9 * 35, stencil_guarded(9, 35, x, y))
    TRY(stencil_clamped, 9 * 35, 9 * 35, stencil_clamped(9, 35, x, y))
    TRY(stencil_periodic, 19 * 19, 0, stencil_periodic(19, 3, x))
    TRY(stencil_with_a_step, 19 * 19, 0, stencil_with_a_step(xs, 19, 3))
    TRY(stencil_to_convergence, 300, 300, x[7] = stencil_to_convergence(300, x, y))
    TRY(stencil_in_turns, 300, 300, stencil_in_turns(300, 3, x, y))
    TRY(stencil_rows, SIDE * SIDE, SIDE * SIDE, stencil_rows((double(*)[SIDE])x, (double(*)[SIDE])y, 2))
    TRY(product_ikj, 19 * 19, 19 * 19, product_ikj(xs, xs, ys, 19))
    TRY(product_cleared_by_rows, 19 * 19, 19 * 19, product_cleared_by_rows(19, x, y))
    TRY(product_by_columns, 400, 400, product_by_columns(13, 9, 11, x, 15, x + 200, 12, y, 14))
    TRY(product_in_tiles, 19 * 19, 19 * 19, product_in_tiles(19, x, x, y))
    TRY(product_of_a_triangle, 35 * 35, 35 * 35, product_of_a_triangle(35, x, y))
    const std::vector<int> start = {0, 2, 2, 5}, column = {0, 6, 1, 3, 4};
    TRY(sparse_product, 7, 3, sparse_product({3, start.data(), column.data(), x}, x, y))
    TRY(histogram, 7, 0, histogram(4, start.data(), x))
    TRY(withdraw, 7, 0, withdraw(4, start.data(), x))
    std::vector<Particle> particles = {{1, -3, 0}, {2, 1, 4}};
    physics::move(particles, 0.5);
    print("move", Vector{particles[0].x, particles[0].v, double(particles[0].bounces), particles[1].x});
}
