/* The sRGB transfer curve, for values from 0 to 1. */
#ifndef SHADERPERM_BASE_SRGB_H
#define SHADERPERM_BASE_SRGB_H

double sp_srgb_to_linear(double value);
double sp_linear_to_srgb(double value);

#endif
