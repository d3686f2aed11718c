"""What the formats share: options, limits and notes, tables' rows, tags, spans and records."""
