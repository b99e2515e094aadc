float4 shade(float2 uv, float3 normal, float3 world)
{
    float3 albedo = tex2D(_MainTex, uv * 3.0).rgb;
    float light = max(dot(normalize(normal), float3(0.32, 0.77, -0.56)), 0.0);
    return float4(albedo * (light + 0.2), 1.0);
}
