float3 reflected(float3 n, float3 v, float3 l, float3 albedo, float roughness)
{
    float3 h = normalize(v + l);
    float nl = saturate(dot(n, l));
    float nv = abs(dot(n, v));
    float nh = saturate(dot(n, h));
    float a2 = roughness * roughness;
    float d = (nh * a2 - nh) * nh + 1.0;
    float visibility = 0.5 / (nl * (nv * (1.0 - roughness) + roughness) + nv * (nl * (1.0 - roughness) + roughness) + 1e-5);
    float fresnel = 0.04 + 0.96 * pow(1.0 - saturate(dot(l, h)), 5.0);
    return (albedo * (1.0 - fresnel) + a2 / (d * d) * visibility * fresnel) * nl;
}

float4 shade(float2 uv, float3 normal, float3 world)
{
    float3 albedo = tex2D(_MainTex, uv * 2.0).rgb;
    float roughness = 0.15 + 0.5 * tex2D(_MainTex, uv * 5.0).g;
    float3 n = normalize(normal);
    float3 v = normalize(float3(0.0, 0.0, -1.5) - world);
    float3 color = albedo * 0.1;
    for (int i = 0; i < 4; i++)
    {
        float3 toLight = float3(float(i) - 1.5, 1.0, -2.0) - world;
        color += reflected(n, v, normalize(toLight), albedo, roughness) * 1.5 / dot(toLight, toLight);
    }
    return float4(sqrt(color), 1.0);
}
