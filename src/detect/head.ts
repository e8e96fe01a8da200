/** Our weights on top of the frozen encoder. */
export interface Head {
  weights: Float32Array;
}
