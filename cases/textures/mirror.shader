// Reflects a cube map.
Shader "Examples/Mirror"
{
    Properties
    {
        _Surroundings ("Surroundings", Cube) = "" {}
    }
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "../assets/varyings.cginc"

            samplerCUBE _Surroundings;

            fixed4 frag(Varyings i) : SV_Target
            {
                return texCUBE(_Surroundings, reflect(i.world - _WorldSpaceCameraPos, normalize(i.normal)));
            }
            ENDCG
        }
    }
}
