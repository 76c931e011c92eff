export type MakerName = 'background' | 'gauge' | 'photo';
