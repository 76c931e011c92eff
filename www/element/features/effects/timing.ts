export const BURST_MS = 400;
/** How long past its time an effect waits for a picture that does not come. */
export const PATIENCE_MS = 1000;
