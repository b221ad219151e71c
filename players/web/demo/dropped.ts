// The files that a visitor drops or picks. They are read in the page.

export interface Exhibit {
  title: string;
  src: string;
  atlas?: string | undefined;
  hint: string;
  resolveUrl?: (path: string) => string;
}

export type Files = Map<string, File>;

/** By their paths, with folders opened. */
export async function filesOf(transfer: DataTransfer): Promise<Files> {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry());
  const files: Files = new Map(entries.some(Boolean) ? [] : [...transfer.files].map((file) => [file.name, file]));
  const add = async (entry: FileSystemEntry | null): Promise<void> => {
    if (entry?.isFile) {
      const file = await new Promise<File>((done, failed) => (entry as FileSystemFileEntry).file(done, failed));
      files.set(entry.fullPath.slice(1), file);
    } else if (entry) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = () => new Promise<FileSystemEntry[]>((done, failed) => reader.readEntries(done, failed));
      for (let some = await next(); some.length > 0; some = await next()) await Promise.all(some.map(add));
    }
  };
  await Promise.all(entries.map(add));
  return files;
}

const nameOf = (path: string) => path.split('/').pop()!;

/** One for each file that may be playable, documents first. */
export function exhibitsOf(files: Files): Exhibit[] {
  const paths = [...files.keys()].toSorted();
  const urls = new Map(paths.map((path) => [path, URL.createObjectURL(files.get(path)!)]));
  const documents = paths.filter((path) => /\.obon[eb]$/i.test(path));
  const playable = [...documents, ...paths.filter((path) => /\.(skel|json|bytes)$/i.test(path))];

  return (playable.length > 0 ? playable : paths.slice(0, 1)).map((src) => {
    const folder = src.slice(0, -nameOf(src).length);
    // Files that are picked come without their folders. What is missing is not looked for on any server.
    const resolveUrl = (wanted: string) => {
      if (wanted.startsWith('data:')) return wanted;
      const path = [wanted, folder + wanted].find((each) => urls.has(each));
      return urls.get(path ?? paths.find((each) => nameOf(each) === nameOf(wanted)) ?? '') ?? 'blob:not-dropped';
    };
    const shared = (atlas: string) => [...`${atlas}\0`].findIndex((letter, at) => letter !== src[at]);
    const atlases = paths.filter((path) => /\.atlas(\.txt)?$/i.test(path)).toSorted((a, b) => shared(b) - shared(a));
    const atlas = documents.includes(src) ? undefined : atlases[0];
    return { title: nameOf(src), src, atlas, hint: 'It plays from your disk.', resolveUrl };
  });
}
