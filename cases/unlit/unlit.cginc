#include "UnityCG.cginc"

sampler2D _MainTex;
float4 _MainTex_ST;

struct Varyings
{
    float4 clip : SV_POSITION;
    float2 uv : TEXCOORD0;
    UNITY_FOG_COORDS(1)
};

Varyings vert(float4 position : POSITION, float2 uv : TEXCOORD0)
{
    Varyings o;
    o.clip = UnityObjectToClipPos(position);
    o.uv = TRANSFORM_TEX(uv, _MainTex);
    UNITY_TRANSFER_FOG(o, o.clip);
    return o;
}

fixed4 frag(Varyings i) : SV_Target
{
    fixed4 color = tex2D(_MainTex, i.uv);
    UNITY_APPLY_FOG(i.fogCoord, color);
    return color;
}
