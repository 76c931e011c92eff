/** @internal The text of a file in UTF-8, or in the encoding that its byte order mark names. */
export function readText(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(reader.error);
    reader.onload = () => {
      const text = reader.result as string;
      // What another encoding leaves behind, which would pass for a name with a letter changed.
      if (/[\0\ufffd]/.test(text)) reject(new TypeError('it is not text in UTF-8: save it again in that encoding'));
      else resolve(text);
    };
    reader.readAsText(file);
  });
}
