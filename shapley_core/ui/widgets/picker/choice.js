// Where each column is: what Python last said, with the edits that it has not yet taken on top.

// Counted for the whole page, so a picker that is drawn anew never uses a number twice.
let lastEdit = 0;

class Choice {
  constructor(onEdit) {
    this.onEdit = onEdit;
    this.pending = [];
    // Themes in the order that they appeared. Python knows only of those that hold a column.
    this.themes = [];
    this.keptEmpty = new Set();
  }

  receive({ zones, places, taken }) {
    this.zones = zones;
    lastEdit = Math.max(lastEdit, taken);
    this.pending = this.pending.filter((edit) => edit.number > taken);
    this.apply(this.pending.reduce((now, edit) => Choice.after(now, edit.places), places));
  }

  static after(places, edit) {
    const moved = new Set(edit.map(([name]) => name));
    return [...places.filter(([name]) => !moved.has(name)), ...edit.filter(([, zone]) => zone)];
  }

  apply(places) {
    this.raw = places;
    this.places = places.map(([name, zone, theme, categorical]) => ({ name, zone, theme, categorical }));
    this.placeOf = new Map(this.places.map((place) => [place.name, place]));
    const used = new Set(this.places.map((place) => place.theme).filter(Boolean));
    for (const theme of used) this.keptEmpty.delete(theme);
    const kept = this.themes.filter((theme) => used.has(theme) || this.keptEmpty.has(theme));
    this.themes = [...new Set([...kept, ...used])];
  }

  edit(changes) {
    if (changes.length) {
      const places = changes.map((p) => [p.name, p.zone ?? null, p.theme ?? null, p.categorical ?? false]);
      this.pending.push({ number: ++lastEdit, places });
      this.apply(Choice.after(this.raw, places));
    }
    this.onEdit(changes.length > 0);
  }

  zone(key) {
    return this.zones.find((zone) => zone.key === key);
  }

  // The names in a zone. With a theme, or null for none, only those that are in it.
  held(key, theme) {
    return this.places
      .filter((place) => place.zone === key && (theme === undefined || place.theme === theme))
      .map((place) => place.name);
  }

  move(names, zone, theme = null) {
    const displaced = zone.many ? [] : this.held(zone.key).filter((name) => name !== names[0]);
    this.edit([
      ...displaced.map((name) => ({ name })),
      ...names.map((name) => {
        const categorical = zone.categories && this.placeOf.get(name)?.categorical;
        return { name, zone: zone.key, theme, categorical };
      }),
    ]);
  }

  remove(names) {
    this.edit(names.map((name) => ({ name })));
  }

  change(names, changeOf) {
    this.edit(names.map((name) => ({ ...this.placeOf.get(name), ...changeOf(name) })));
  }

  freeThemeName(wish) {
    let name = wish;
    for (let copy = 2; this.themes.includes(name); copy++) name = `${wish} ${copy}`;
    return name;
  }

  addTheme(theme) {
    this.themes.push(theme);
    this.keptEmpty.add(theme);
  }

  // With a new name of null the theme goes, and its columns stay in the zone.
  renameTheme(zone, old, theme) {
    this.themes = this.themes.map((name) => (name === old ? theme : name)).filter(Boolean);
    if (this.keptEmpty.delete(old) && theme) this.keptEmpty.add(theme);
    this.change(this.held(zone.key, old), () => ({ theme }));
  }
}
