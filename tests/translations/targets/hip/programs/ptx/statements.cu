// Statements as real code writes them: blocks, macros, aliases, carry chains, memory and warps.
#include "inputs.h"

#define ADD_CC(sum, a, b) asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b))
#define ADDC(sum, a, b) asm volatile("addc.u32 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
#define SWAP_HALVES(value)                                                   \
    asm("{ .reg .b16 low, high;\n\t"                                         \
        "mov.b32 {low, high}, %0; mov.b32 %0, {high, low}; }" : "+r"(value))

template <int Table> __device__ int lookup(int a, int b, int c) {
    int result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(Table));
    return result;
}

__device__ unsigned cube_if_odd(unsigned x) {
    asm volatile("{");
    asm volatile(".reg .u32 square; .reg .pred odd;");
    asm volatile("mul.lo.u32 square, %0, %0; setp.ne.u32 odd, %1, 0;" ::"r"(x), "r"(x & 1));
    asm volatile("@odd mul.lo.u32 %0, square, %0; }" : "+r"(x));
    return x;
}

__global__ void operands(const Inputs *all, uint64_t *results) {
    PROLOGUE
    int a = in.a, b = in.b, i = 0, pair[2] = {a, b};
    asm("mov.b32 %0, 5; sub.s32 %0, %0, %1;" : "=r"(a) : "r"(a)); out(a);
    asm("mov.b32 %0, %3; mov.b32 %1, %2;" : "=r"(a), "=r"(b) : "r"(a), "r"(b)); out(a), out(b);
    asm("mad.lo.s32 %0, %0, %0, 3;" : "+r"(pair[i])); out(pair[0]);
    asm("{ .reg .u32 t; not.b32 t, %1; mov.b32 %0, t; }" : "=r"(pair[i++]) : "r"(b)); out(pair[0]), out(i);
    asm("mul.lo.s32 %0, %1, %1;" : "=r"(r) : "r"(pair[i--] ^ 1)); out(r), out(i);
    asm("shr.s32 %0, %1, 3;" : "=r"(r) : "r"(in.a)); out(r);
    asm("add.u32 %0, %1, %2;" : "=r"(r) : "r"(a < b ? a : b), "r"(warpSize)); out(r);
    if (a & 1) SWAP_HALVES(pair[i]); else SWAP_HALVES(b);
    out(pair[0]), out(i), out(b);
    if (b & 1) asm("{ .reg .pred p; setp.lt.s32 p, %0, 0; @p neg.s32 %0, %0; }" : "+r"(a)); else a = 7;
    out(a);
    asm("mov.b64 {%0, %1}, %2;" : "=r"(a), "=r"(b) : "d"(in.X)); out(a), out(b);
    asm("mov.b64 %0, {%1, %2};" : "=d"(d) : "r"(b), "r"(a)); out(d);
    asm("mov.b64 %0, {%1, %2};" : "=l"(l) : "f"(in.z), "r"(a)); out(l);
    asm("xor.b32 %0, %1, 0x80000000;" : "=f"(f) : "f"(in.x)); out(f);
    asm("fma.rn.f32 %0, %1, 0f3FB8AA3B, -0.1;" : "=f"(f) : "f"(in.x)); out(f);
    asm("lop3.b32 %0, %1, %2, %3, (0xF0 & 0xCC) | ~0xAA & 0xff;" : "=r"(r) : "r"(a), "r"(b), "r"(in.c)); out(r);
    out(lookup<0x96>(a, b, in.c)), out(cube_if_odd(in.c));
    asm("vadd.s32.s32.u32 %0, %1.b2, %2.h1;" : "=r"(r) : "r"(in.a), "r"(in.c)); out(r);
    asm("fns.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.c), "r"(in.s % 32), "r"(int(in.t % 9) - 4)); out(r);
    asm(R"({ .reg .pred p, q; .reg .u32 t<2>;
        setp.gtu.f32 p, %1, %2;  // or unordered
        setp.lo.and.u32 p|q, %3, 100, !p;
        selp.u32 t0, 1, -2, p;
        { .reg .u32 t0; selp.u32 t0, 4, 8, q; mov.u32 t1, t0; }
        add.u32 %0, t0, t1; })" : "=r"(r) : "f"(in.x), "f"(in.y), "r"(in.b)); out(r);
    asm volatile("" : "+r"(r), "+f"(f), "+l"(l), "+d"(d) :: "memory"); out(r), out(f);
    if (in.s > 40) asm volatile("exit;");
    out(1);
}

__global__ void carries(const Inputs *all, uint64_t *results) {
    PROLOGUE
    uint32_t limbs[3] = {in.a, in.b, in.c}, top;
    asm("add.cc.u32 %0, %0, %3; addc.cc.u32 %1, %1, %3; addc.u32 %2, %2, 0;"
        : "+r"(limbs[0]), "+r"(limbs[1]), "+r"(limbs[2]) : "r"(in.b));
    for (int i = 0; i < 3; ++i) out(limbs[i]);
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        if (i == 0) asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(limbs[i]) : "r"(in.a));
        else asm volatile("subc.cc.u32 %0, %0, %1;" : "+r"(limbs[i]) : "r"(in.b));
    }
    asm volatile("subc.u32 %0, 0, 0;" : "=r"(top));
    for (int i = 0; i < 3; ++i) out(limbs[i]);
    out(top);
    ADD_CC(r, in.a, in.b);
    ADDC(top, in.c, 0)
    out(r), out(top);
    uint64_t high;
    asm("mad.lo.cc.u64 %0, %2, %3, %4; madc.hi.u64 %1, %2, %3, 0;" : "=l"(l), "=l"(high) : "l"(in.A), "l"(in.B), "l"(in.C));
    out(l), out(high);
}

__global__ void memory(const Inputs *all, uint64_t *results) {
    PROLOGUE
    __shared__ uint4 tile[kBlock];
    const Inputs *mine = all + thread();
    uint4 v;
    asm("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(all + thread() / 2 * 2));
    asm("ld.global.cg.f32 %0, [%1+48];" : "=f"(f) : "l"(mine)); out(f);
    asm("ld.global.s8 %0, [%1 + %2];" : "=r"(r) : "l"(mine), "n"(sizeof(int) + 3)); out(r);
    asm volatile("ld.acquire.gpu.global.b64 %0, [%1];" : "=l"(l) : "l"(&mine->C) : "memory"); out(l);
    const Inputs *next;
    asm("add.u64 %0, %1, 0;" : "=l"(next) : "l"(mine)); out(next->c);
    asm volatile("prefetch.global.L2 [%0];" ::"l"(next++)); out(next - mine);
    uint32_t slot = __cvta_generic_to_shared(&tile[threadIdx.x]), other;
    asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(other) : "l"(&tile[threadIdx.x ^ 33]));
    asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(slot), "r"(v.x), "r"(v.y), "r"(v.z), "r"(in.c) : "memory");
    asm volatile("bar.sync 0;" ::: "memory");
    asm volatile("ld.volatile.shared.u32 %0, [%1+12];" : "=r"(r) : "r"(other) : "memory"); out(r), out(tile[threadIdx.x].y);
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 35; bar.red.popc.u32 %0, 0, p; }" : "=r"(r) : "r"(in.s) : "memory"); out(r);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(slot), "l"(mine), "r"(in.s % 3 * 4) : "memory");
    asm volatile("cp.async.wait_all;" ::: "memory"); out(tile[threadIdx.x].x), out(tile[threadIdx.x].y);
    asm volatile("st.global.cs.v2.f32 [%0], {%1, %1};" ::"l"(out.next++), "f"(in.z) : "memory");
    asm volatile("membar.gl; st.release.sys.global.u32 [%0], %1;" ::"l"(out.next), "r"(in.a) : "memory");
    asm volatile("atom.global.max.s32 %0, [%1], %2;" : "=r"(r) : "l"(out.next), "r"(in.b) : "memory");
    asm volatile("atom.acq_rel.gpu.cas.b32 %0, [%1], %0, 9;" : "+r"(r) : "l"(out.next) : "memory");
    asm volatile("atom.inc.u32 %0, [%1], %2;" : "=r"(other) : "l"(out.next), "r"(in.s) : "memory");
    asm volatile("red.release.gpu.global.dec.u32 [%0], %1;" ::"l"(out.next++), "r"(in.t) : "memory"); out(r), out(other);
    asm volatile("nanosleep.u32 50; fence.acq_rel.cta; red.shared.add.u32 [%0], 3;" ::"r"(slot) : "memory"); out(tile[threadIdx.x].x);
    asm("{ .reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 2, p; }" : "=r"(r) : "l"(tile)); out(r);
}

#define QUOTE(text) #text
#define LANES(which, to) asm("mov.u32 %0, %%" QUOTE(lanemask_##which) ";" : "=r"(to))
#define APPLY(op, letter, to, from) asm(#op " %0, %1, %1;" : "=" #letter(to) : #letter(from))

__global__ void warps(const Inputs *all, uint64_t *results) {
    PROLOGUE
    asm("mov.u32 %0, %laneid;" : "=r"(r)); out(r);
    asm("mov.u32 %0, %%lanemask_ge;" : "=r"(r)); out(r);
    LANES(le, r); out(r); LANES(gt, r); out(r);
    APPLY(mul.hi.u32, r, r, in.c); out(r); APPLY(add.f32, f, f, in.z); out(f);
    asm("mov.u32 %0, WARP_SZ;" : "=r"(r)); out(r);
    asm("{ .reg .u32 block; mov.u32 block, %%ctaid.x; mov.u32 %0, %%ntid.x; add.u32 %0, %0, block; }" : "=r"(r)); out(r);
    asm volatile("shfl.sync.bfly.b32 %0, %1, 5, 0x1f, 0xffffffff;" : "=f"(f) : "f"(in.z)); out(f);
    asm volatile("shfl.sync.down.b32 %0, %1, %2, 0x181f, -1;" : "=r"(r) : "r"(in.c), "r"(in.s)); out(r);
    asm volatile("shfl.sync.up.b32 %0, %1, 3, 0, -1;" : "=r"(r) : "r"(in.c)); out(r);
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, -1;" : "=r"(r) : "r"(in.c), "r"(in.s), "r"(in.c & 0x1f1f)); out(r);
    r = in.c;
    for (int step = 1; step < 32; step *= 2)
        asm volatile("{ .reg .u32 below; .reg .pred p; shfl.sync.up.b32 below|p, %0, %1, 0, -1; @p add.u32 %0, %0, below; }"
                     : "+r"(r) : "r"(step));
    out(r);
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 30; vote.sync.ballot.b32 %0, !p, -1; }" : "=r"(r) : "r"(in.s)); out(r);
    asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 2; vote.sync.any.pred p, p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(r) : "r"(in.s)); out(r);
    asm volatile("match.any.sync.b32 %0, %1, -1;" : "=r"(r) : "r"(in.s % 5)); out(r);
    asm volatile("match.all.sync.b32 %0, %1, -1;" : "=r"(r) : "r"(thread() / 48)); out(r);
    asm volatile("redux.sync.min.s32 %0, %1, -1;" : "=r"(r) : "r"(in.c)); out(r);
    asm volatile("bar.warp.sync -1; activemask.b32 %0;" : "=r"(r)); out(r);
}

int main() {
    const Inputs *inputs = make_inputs();
    launch(operands, inputs);
    launch(carries, inputs);
    launch(memory, inputs);
    launch(warps, inputs);
    return cudaDeviceSynchronize() != cudaSuccess;
}
