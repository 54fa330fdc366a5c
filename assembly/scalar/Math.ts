// The file's name is that of the import module, which the loader fills with the host's `Math`. That costs no download.

export declare function acos(value: f64): f64;
export declare function acosh(value: f64): f64;
export declare function asin(value: f64): f64;
export declare function asinh(value: f64): f64;
export declare function atan(value: f64): f64;
export declare function atan2(y: f64, x: f64): f64;
export declare function atanh(value: f64): f64;
export declare function cbrt(value: f64): f64;
export declare function cos(value: f64): f64;
export declare function cosh(value: f64): f64;
export declare function log(value: f64): f64;
export declare function log10(value: f64): f64;
export declare function log2(value: f64): f64;
export declare function sin(value: f64): f64;
export declare function sinh(value: f64): f64;
export declare function tan(value: f64): f64;
export declare function tanh(value: f64): f64;
