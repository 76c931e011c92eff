import type { Settings } from '../settings.js';

/** The camera's options, once it has been turned by so many degrees and zoomed by a factor. */
export const orbited = (settings: Settings, yaw: number, pitch: number, zoom: number): Record<string, number> => ({
  yaw: (settings.get<number>('yaw') + yaw) % 360,
  pitch: settings.clamp('pitch', settings.get<number>('pitch') + pitch),
  zoom: settings.clamp('zoom', settings.get<number>('zoom') * zoom),
});
