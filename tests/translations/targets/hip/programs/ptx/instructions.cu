// One statement for each form of an instruction, on edge values in pairs and then random ones.
#include "inputs.h"

__global__ void integers(const Inputs *all, uint64_t *results) {
    PROLOGUE
    asm("add.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("sub.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("add.sat.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("sub.sat.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("mul.lo.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("mul.hi.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("mul.hi.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("mul24.lo.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("mul24.hi.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("min.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("max.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("min.relu.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("max.relu.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("mul.wide.s32 %0, %1, %2;" : "=l"(l) : "r"(in.a), "r"(in.b)); out(l);
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(l) : "r"(in.a), "r"(in.b)); out(l);
    asm("mul.hi.s64 %0, %1, %2;" : "=l"(l) : "l"(in.A), "l"(in.B)); out(l);
    asm("mul.hi.u64 %0, %1, %2;" : "=l"(l) : "l"(in.A), "l"(in.B)); out(l);
    asm("sub.s64 %0, %1, %2;" : "=l"(l) : "l"(in.A), "l"(in.B)); out(l);
    asm("min.s64 %0, %1, %2;" : "=l"(l) : "l"(in.A), "l"(in.B)); out(l);
    asm("mul.lo.u16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "h"(in.g)); out(h);
    asm("mul.hi.s16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "h"(in.g)); out(h);
    asm("add.s16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "h"(in.g)); out(h);
    asm("max.s16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "h"(in.g)); out(h);
    asm("mul.wide.s16 %0, %1, %2;" : "=r"(r) : "h"(in.h), "h"(in.g)); out(r);
    asm("mul.wide.u16 %0, %1, %2;" : "=r"(r) : "h"(in.h), "h"(in.g)); out(r);
    asm("mad.wide.s16 %0, %1, %2, %3;" : "=r"(r) : "h"(in.h), "h"(in.g), "r"(in.a)); out(r);
    asm("mad.lo.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("mad.hi.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("mad.hi.sat.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("mad24.lo.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("mad24.hi.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("sad.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("sad.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("dp4a.s32.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("dp4a.s32.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("dp2a.lo.s32.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("dp2a.hi.u32.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("mad.wide.s32 %0, %1, %2, %3;" : "=l"(l) : "r"(in.a), "r"(in.b), "l"(in.C)); out(l);
    asm("mad.hi.u64 %0, %1, %2, %3;" : "=l"(l) : "l"(in.A), "l"(in.B), "l"(in.C)); out(l);
    asm("div.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b / 2 | 1)); out(r);
    asm("rem.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b / 2 | 1)); out(r);
    asm("div.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b / 2 | 1)); out(r);
    asm("abs.s32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("neg.s32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("abs.s64 %0, %1;" : "=l"(l) : "l"(in.A)); out(l);
    asm("abs.s16 %0, %1;" : "=h"(h) : "h"(in.h)); out(h);
}

__global__ void bits(const Inputs *all, uint64_t *results) {
    PROLOGUE
    asm("and.b32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("or.b32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("xor.b32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("not.b32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("cnot.b32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("popc.b32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("clz.b32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("brev.b32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("bfind.u32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("bfind.s32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("bfind.shiftamt.u32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("popc.b64 %0, %1;" : "=r"(r) : "l"(in.A)); out(r);
    asm("clz.b64 %0, %1;" : "=r"(r) : "l"(in.A)); out(r);
    asm("bfind.s64 %0, %1;" : "=r"(r) : "l"(in.A)); out(r);
    asm("bfind.shiftamt.u64 %0, %1;" : "=r"(r) : "l"(in.A)); out(r);
    asm("brev.b64 %0, %1;" : "=l"(l) : "l"(in.A)); out(l);
    asm("shl.b32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.s)); out(r);
    asm("shr.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.s)); out(r);
    asm("shr.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.s)); out(r);
    asm("szext.clamp.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.s)); out(r);
    asm("szext.wrap.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.s)); out(r);
    asm("shl.b64 %0, %1, %2;" : "=l"(l) : "l"(in.A), "r"(in.s)); out(l);
    asm("shr.s64 %0, %1, %2;" : "=l"(l) : "l"(in.A), "r"(in.s)); out(l);
    asm("shl.b16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "r"(in.s)); out(h);
    asm("shr.s16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "r"(in.s)); out(h);
    asm("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.s)); out(r);
    asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.s)); out(r);
    asm("shf.l.clamp.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.s)); out(r);
    asm("shf.r.clamp.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.s)); out(r);
    asm("bfe.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.s), "r"(in.t)); out(r);
    asm("bfe.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.s), "r"(in.t)); out(r);
    asm("bfe.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("bfe.u64 %0, %1, %2, %3;" : "=l"(l) : "l"(in.A), "r"(in.s), "r"(in.t)); out(l);
    asm("bfe.s64 %0, %1, %2, %3;" : "=l"(l) : "l"(in.A), "r"(in.s), "r"(in.t)); out(l);
    asm("bfi.b32 %0, %1, %2, %3, %4;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.s), "r"(in.t)); out(r);
    asm("bfi.b64 %0, %1, %2, %3, %4;" : "=l"(l) : "l"(in.A), "l"(in.B), "r"(in.s), "r"(in.t)); out(l);
    asm("bmsk.clamp.b32 %0, %1, %2;" : "=r"(r) : "r"(in.s), "r"(in.t)); out(r);
    asm("bmsk.wrap.b32 %0, %1, %2;" : "=r"(r) : "r"(in.s), "r"(in.t)); out(r);
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("prmt.b32.f4e %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("prmt.b32.b4e %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("prmt.b32.rc8 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("prmt.b32.ecl %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("prmt.b32.ecr %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("prmt.b32.rc16 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
}

__global__ void video(const Inputs *all, uint64_t *results) {
    PROLOGUE
    asm("vadd.s32.u32.s32.sat %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("vsub.u32.u32.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("vabsdiff.s32.s32.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("vmin.s32.s32.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("vshl.u32.u32.u32.clamp %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("vshr.s32.s32.u32.wrap %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("vmax.s32.s32.s32.add %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vabsdiff.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vadd4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vadd4.s32.s32.s32.sat %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vsub4.u32.u32.u32.sat %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vavrg4.s32.s32.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vmin2.s32.s32.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vmax2.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vsub2.s32.u32.s32.sat %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("vshl.u32.u32.u32.clamp.add %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.s), "r"(in.c)); out(r);
    asm("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.s), "r"(in.c)); out(r);
}

__global__ void floats(const Inputs *all, uint64_t *results) {
    PROLOGUE
    asm("add.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("sub.rn.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("mul.rn.ftz.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("add.sat.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("div.rn.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("add.rz.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("mul.rm.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("div.rp.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("min.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("max.ftz.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("max.NaN.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("copysign.f32 %0, %1, %2;" : "=f"(f) : "f"(in.x), "f"(in.y)); out(f);
    asm("fma.rn.f32 %0, %1, %2, %3;" : "=f"(f) : "f"(in.x), "f"(in.y), "f"(in.z)); out(f);
    asm("fma.rz.f32 %0, %1, %2, %3;" : "=f"(f) : "f"(in.x), "f"(in.y), "f"(in.z)); out(f);
    asm("mad.rn.ftz.sat.f32 %0, %1, %2, %3;" : "=f"(f) : "f"(in.x), "f"(in.y), "f"(in.z)); out(f);
    asm("neg.f32 %0, %1;" : "=f"(f) : "f"(in.x)); out(f);
    asm("abs.ftz.f32 %0, %1;" : "=f"(f) : "f"(in.x)); out(f);
    asm("sqrt.rn.f32 %0, %1;" : "=f"(f) : "f"(in.x)); out(f);
    asm("rcp.rn.f32 %0, %1;" : "=f"(f) : "f"(in.x)); out(f);
    asm("sqrt.rp.f32 %0, %1;" : "=f"(f) : "f"(in.x)); out(f);
    asm("add.rn.f64 %0, %1, %2;" : "=d"(d) : "d"(in.X), "d"(in.Y)); out(d);
    asm("sub.rm.f64 %0, %1, %2;" : "=d"(d) : "d"(in.X), "d"(in.Y)); out(d);
    asm("div.rn.f64 %0, %1, %2;" : "=d"(d) : "d"(in.X), "d"(in.Y)); out(d);
    asm("min.f64 %0, %1, %2;" : "=d"(d) : "d"(in.X), "d"(in.Y)); out(d);
    asm("fma.rn.f64 %0, %1, %2, %3;" : "=d"(d) : "d"(in.X), "d"(in.Y), "d"(in.Z)); out(d);
    asm("fma.rp.f64 %0, %1, %2, %3;" : "=d"(d) : "d"(in.X), "d"(in.Y), "d"(in.Z)); out(d);
    asm("sqrt.rn.f64 %0, %1;" : "=d"(d) : "d"(in.X)); out(d);
    asm("rcp.rz.f64 %0, %1;" : "=d"(d) : "d"(in.X)); out(d);
    asm("slct.u32.s32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
    asm("slct.f32.f32 %0, %1, %2, %3;" : "=f"(f) : "f"(in.x), "f"(in.y), "f"(in.z)); out(f);
}

__global__ void halves(const Inputs *all, uint64_t *results) {
    PROLOGUE
    asm("add.f16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "h"(in.g)); out.half(h);
    asm("mul.rn.f16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "h"(in.g)); out.half(h);
    asm("sub.sat.f16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "h"(in.g)); out.half(h);
    asm("neg.f16 %0, %1;" : "=h"(h) : "h"(in.h)); out.half(h);
    asm("add.f16x2 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out.half(r), out.half(r >> 16);
    asm("sub.rn.f16x2 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out.half(r), out.half(r >> 16);
    asm("mul.f16x2 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out.half(r), out.half(r >> 16);
    asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out.half(r), out.half(r >> 16);
    asm("add.rn.bf16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "h"(in.g)); out.bfloat(h);
    asm("mul.bf16 %0, %1, %2;" : "=h"(h) : "h"(in.h), "h"(in.g)); out.bfloat(h);
    asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out.bfloat(r), out.bfloat(r >> 16);
    asm("sub.bf16x2 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out.bfloat(r), out.bfloat(r >> 16);
}

__global__ void conversions(const Inputs *all, uint64_t *results) {
    PROLOGUE
    asm("cvt.u32.u8 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("cvt.s32.s8 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("cvt.sat.u8.s32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("cvt.sat.s16.u32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("cvt.sat.u32.s32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("cvt.s8.s32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("cvt.rn.f32.s32 %0, %1;" : "=r"(r) : "r"(in.a)); out(r);
    asm("cvt.s64.s32 %0, %1;" : "=l"(l) : "r"(in.a)); out(l);
    asm("cvt.u64.u32 %0, %1;" : "=l"(l) : "r"(in.a)); out(l);
    asm("cvt.u32.u64 %0, %1;" : "=r"(r) : "l"(in.A)); out(r);
    asm("cvt.sat.s32.s64 %0, %1;" : "=r"(r) : "l"(in.A)); out(r);
    asm("cvt.u16.u32 %0, %1;" : "=h"(h) : "r"(in.a)); out(h);
    asm("cvt.rni.s32.f32 %0, %1;" : "=r"(r) : "f"(in.x)); out(r);
    asm("cvt.rzi.u32.f32 %0, %1;" : "=r"(r) : "f"(in.x)); out(r);
    asm("cvt.rmi.s32.f32 %0, %1;" : "=r"(r) : "f"(in.x)); out(r);
    asm("cvt.rpi.ftz.s32.f32 %0, %1;" : "=r"(r) : "f"(in.x)); out(r);
    asm("cvt.rni.sat.s8.f32 %0, %1;" : "=r"(r) : "f"(in.x)); out(r);
    asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(r) : "f"(in.x)); out(r);
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(r) : "f"(in.x)); out(r);
    asm("cvt.rzi.s64.f32 %0, %1;" : "=l"(l) : "f"(in.x)); out(l);
    asm("cvt.rni.u64.f64 %0, %1;" : "=l"(l) : "d"(in.X)); out(l);
    asm("cvt.rmi.s32.f64 %0, %1;" : "=r"(r) : "d"(in.X)); out(r);
    asm("cvt.rni.f32.f32 %0, %1;" : "=f"(f) : "f"(in.x)); out(f);
    asm("cvt.sat.f32.f32 %0, %1;" : "=f"(f) : "f"(in.x)); out(f);
    asm("cvt.rpi.f64.f64 %0, %1;" : "=d"(d) : "d"(in.X)); out(d);
    asm("cvt.rn.f32.u32 %0, %1;" : "=f"(f) : "r"(in.a)); out(f);
    asm("cvt.rz.f32.s32 %0, %1;" : "=f"(f) : "r"(in.a)); out(f);
    asm("cvt.rp.f32.u32 %0, %1;" : "=f"(f) : "r"(in.a)); out(f);
    asm("cvt.rm.f32.s64 %0, %1;" : "=f"(f) : "l"(in.A)); out(f);
    asm("cvt.rp.f64.u64 %0, %1;" : "=d"(d) : "l"(in.A)); out(d);
    asm("cvt.f64.f32 %0, %1;" : "=d"(d) : "f"(in.x)); out(d);
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(f) : "d"(in.X)); out(f);
    asm("cvt.rz.f32.f64 %0, %1;" : "=f"(f) : "d"(in.X)); out(f);
    asm("cvt.rp.f32.f64 %0, %1;" : "=f"(f) : "d"(in.X)); out(f);
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(in.x)); out.half(h);
    asm("cvt.rz.f16.f32 %0, %1;" : "=h"(h) : "f"(in.x)); out.half(h);
    asm("cvt.rm.f16.f32 %0, %1;" : "=h"(h) : "f"(in.x)); out.half(h);
    asm("cvt.rn.relu.f16.f32 %0, %1;" : "=h"(h) : "f"(in.x)); out.half(h);
    asm("cvt.rn.satfinite.f16.f32 %0, %1;" : "=h"(h) : "f"(in.x)); out.half(h);
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(h) : "d"(in.X)); out.half(h);
    asm("cvt.rp.f16.f64 %0, %1;" : "=h"(h) : "d"(in.X)); out.half(h);
    asm("cvt.rn.f16.s32 %0, %1;" : "=h"(h) : "r"(in.a)); out.half(h);
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(h) : "f"(in.x)); out.bfloat(h);
    asm("cvt.rz.bf16.f32 %0, %1;" : "=h"(h) : "f"(in.x)); out.bfloat(h);
    asm("cvt.rn.bf16.f64 %0, %1;" : "=h"(h) : "d"(in.X)); out.bfloat(h);
    asm("cvt.f32.f16 %0, %1;" : "=f"(f) : "h"(in.h)); out(f);
    asm("cvt.f32.bf16 %0, %1;" : "=f"(f) : "h"(in.h)); out(f);
    asm("cvt.rni.s32.f16 %0, %1;" : "=r"(r) : "h"(in.h)); out(r);
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(r) : "f"(in.x), "f"(in.y)); out.half(r), out.half(r >> 16);
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(r) : "f"(in.x), "f"(in.y)); out.bfloat(r), out.bfloat(r >> 16);
    asm("cvt.rz.bf16x2.f32 %0, %1, %2;" : "=r"(r) : "f"(in.x), "f"(in.y)); out.bfloat(r), out.bfloat(r >> 16);
    asm("cvt.pack.sat.s16.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(in.a), "r"(in.b), "r"(in.c)); out(r);
}

__global__ void comparisons(const Inputs *all, uint64_t *results) {
    PROLOGUE
    asm("set.lt.u32.s32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("set.hs.u32.u32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("set.ne.s32.b32 %0, %1, %2;" : "=r"(r) : "r"(in.a), "r"(in.b)); out(r);
    asm("set.ne.u32.f32 %0, %1, %2;" : "=r"(r) : "f"(in.x), "f"(in.y)); out(r);
    asm("set.equ.u32.f32 %0, %1, %2;" : "=r"(r) : "f"(in.x), "f"(in.y)); out(r);
    asm("set.ltu.s32.f32 %0, %1, %2;" : "=r"(r) : "f"(in.x), "f"(in.y)); out(r);
    asm("set.nan.u32.f32 %0, %1, %2;" : "=r"(r) : "f"(in.x), "f"(in.y)); out(r);
    asm("set.ge.ftz.u32.f32 %0, %1, %2;" : "=r"(r) : "f"(in.x), "f"(in.y)); out(r);
    asm("set.gt.f32.f64 %0, %1, %2;" : "=f"(f) : "d"(in.X), "d"(in.Y)); out(f);
}

__global__ void approximations(const Inputs *all, float *results) {
    const Inputs in = all[thread()];
    const float positive = 2 + in.a % 1000 / 8.0f, angle = 0.25f + in.b % 100 / 100.0f;
    float f, *near = results + thread() * kSlots;
    double d;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(f) : "f"(angle)); *near++ = f;
    asm("ex2.approx.f32 %0, %1;" : "=f"(f) : "f"(angle)); *near++ = f;
    asm("tanh.approx.f32 %0, %1;" : "=f"(f) : "f"(angle)); *near++ = f;
    asm("sin.approx.f32 %0, %1;" : "=f"(f) : "f"(angle)); *near++ = f;
    asm("cos.approx.ftz.f32 %0, %1;" : "=f"(f) : "f"(angle)); *near++ = f;
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(f) : "f"(positive)); *near++ = f;
    asm("lg2.approx.f32 %0, %1;" : "=f"(f) : "f"(positive)); *near++ = f;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(f) : "f"(positive)); *near++ = f;
    asm("rcp.approx.f32 %0, %1;" : "=f"(f) : "f"(positive)); *near++ = f;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(f) : "f"(positive)); *near++ = f;
    asm("rsqrt.approx.f32 %0, %1;" : "=f"(f) : "f"(positive)); *near++ = f;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(f) : "f"(positive)); *near++ = f;
    asm("sqrt.approx.f32 %0, %1;" : "=f"(f) : "f"(positive)); *near++ = f;
    asm("div.approx.f32 %0, %1, %2;" : "=f"(f) : "f"(angle), "f"(positive)); *near++ = f;
    asm("div.full.f32 %0, %1, %2;" : "=f"(f) : "f"(angle), "f"(positive)); *near++ = f;
    asm("rsqrt.approx.f64 %0, %1;" : "=d"(d) : "d"(double(positive))); *near++ = float(d);
}

int main() {
    const Inputs *inputs = make_inputs();
    launch(integers, inputs);
    launch(bits, inputs);
    launch(video, inputs);
    launch(floats, inputs);
    launch(halves, inputs);
    launch(conversions, inputs);
    launch(comparisons, inputs);
    launch(approximations, inputs);
    return cudaDeviceSynchronize() != cudaSuccess;
}
