-- Shared with the dock firmware team, who apply it to production.
CREATE TABLE rides (
  row_id     BIGSERIAL PRIMARY KEY,
  ride_id    TEXT NOT NULL,
  rider      TEXT NOT NULL,
  dock_from  TEXT NOT NULL,
  dock_to    TEXT,
  started_at TIMESTAMPTZ NOT NULL,
  ended_at   TIMESTAMPTZ,
  bike       TEXT NOT NULL
);

CREATE INDEX rides_by_rider ON rides (rider, started_at);
