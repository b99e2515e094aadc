struct Light { float3 color; float range; int kind; };
struct Rig { Light lights[2]; bool on; };

float _Gain;
float4x4 _Transform;
float2 _Points[3];
Light _Sun;
sampler2D _Ramp;

float same(float x) { return x; }
int same_int(int x) { return x; }
uint same_uint(uint x) { return x; }
bool both(bool a, bool b) { return a && b; }
float two() { return 2; }
void nothing(float x) {}

float3 blend(float3 a, float3 b, float t = 0.25) { return lerp(a, b, t); }
float2x3 outer(float2 a, float3 b) { return float2x3(a.x * b, a.y * b); }
float3 apply(float3x4 m, float4 v) { return mul(m, v); }
float pick(float values[4], int at) { return values[at]; }
uint mix_bits(uint x) { x ^= x >> 16; x *= 0x7feb352du; return x ^ (x >> 15); }

int steps_to_one(int n)
{
    int steps = 0;
    for (; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}

float split(float x, out int whole, inout float2 total) { whole = floor(x); total.x += x; return frac(x); }
Light dimmed(Light light, float by) { light.color *= by; light.kind++; return light; }
float reach(Light light) { return light.range; }
Rig swapped(Rig rig) { Rig result = { rig.lights[1], rig.lights[0], !rig.on }; return result; }

int which(float x) { return 1; }
int which(half x) { return 2; }
int which(int x) { return 3; }
int which(float2 x) { return 4; }
int tie(float a, int b) { return 1; }
int tie(int a, float b) { return 2; }

float amplified(float x) { return x * _Gain; }
float4 moved(float4 p, int at) { return mul(_Transform, p) + _Points[at].xyxy + _Sun.range; }
float4 ramp(float2 uv) { return tex2D(_Ramp, uv); }
float4 fetch(Texture2D image, int2 at) { return image[at]; }

float slope(float x) { return ddx(x); }
void cut(float x) { clip(x); }
float broken(float x) { return x + missing; }

namespace Shapes { float area(float r) { return 3 * r * r; } }
#ifdef SIDES
int sides() { return SIDES; }
#endif
