/* The names of HLSL's built-in types. */
#ifndef SHADERPERM_PP_HLSL_H
#define SHADERPERM_PP_HLSL_H

#include <stdbool.h>

/* A texture, buffer or sampler. Anything after the name, such as <float4>, is ignored. */
bool sp_hlsl_is_resource_type(const char *type);
/* A scalar, vector or matrix such as uint, half3 or float4x4. */
bool sp_hlsl_is_numeric_type(const char *name);

#endif
