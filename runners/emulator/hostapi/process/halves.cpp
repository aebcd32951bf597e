// HIP's host code converts halves by calling these. libgcc's work bit by bit, and take minutes over a large array.
// This file is built for a CPU that has the instructions.
#include "stand_in.h"

STAND_IN(_Float16, __truncsfhf2, (float value)) { return _Float16(value); }
STAND_IN(float, __extendhfsf2, (_Float16 value)) { return value; }
