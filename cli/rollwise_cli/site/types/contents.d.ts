// The build writes `contents.js`: see `build.py`.

declare const contents: {
  catalog: Catalog;
  engine: Record<string, SiteFile>;
  tables: SiteTable[];
};
export default contents;
