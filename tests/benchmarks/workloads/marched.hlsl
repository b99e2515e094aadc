float field(float3 p)
{
    float ball = length(p) - 1.0 + 0.05 * sin(7.0 * p.x) * sin(7.0 * p.y) * sin(7.0 * p.z);
    return min(ball, p.y + 1.0);
}

float4 shade(float2 uv, float3 normal, float3 world)
{
    float3 origin = float3(0.0, 0.3, -3.0);
    float3 ray = normalize(float3(uv - 0.5, 0.9));
    float t = 0.0;
    for (int i = 0; i < 64; i++)
    {
        float stride = field(origin + ray * t);
        if (stride < 0.002 || t > 12.0)
            break;
        t += stride;
    }
    if (t > 12.0)
        return float4(0.4, 0.6, 0.9, 1.0);
    float3 p = origin + ray * t;
    float2 e = float2(0.01, 0.0);
    float3 n = normalize(float3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
    float light = saturate(dot(n, float3(0.32, 0.77, -0.56))) * exp(-0.1 * t);
    return float4(light, light * 0.8, light * 0.6, 1.0);
}
