export function Swatch({ color }: { color: string }) {
  return <i class="swatch" style={{ background: color }} />;
}

export function Legend({ entries }: { entries: { label: string; color: string }[] }) {
  return (
    <ul class="legend">
      {entries.map(({ label, color }) => (
        <li key={label}>
          <Swatch color={color} />
          {label}
        </li>
      ))}
    </ul>
  );
}
