// The built-in materials, each with a colour to know it by.
export const MATERIALS = {
  water: '#2b8cff',
  oil: '#f2c230',
  honey: '#e08508',
  wax: '#ff4a3d',
  sand: '#dcb878',
  smoke: '#c9d2e3',
};
