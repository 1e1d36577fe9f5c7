//! Dates. The engine's time is TDB, the time of the solar system's barycentre; a calendar date
//! that names no scale is UTC.
//!
//! UTC has leap seconds from 1972 to the last one announced. Before 1972 it is taken as TAI, 32.184
//! s behind TT. The calendar is Gregorian throughout.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use hifitime::{Duration, Epoch, TimeScale};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Error;
use crate::constants::DAY;

const J2000_JULIAN_DAY: f64 = 2_451_545.0;
const NANOSECONDS: i128 = 1_000_000_000;
/// From the start of the year 1 to the end of 9999, in days after J2000.
const DAYS: std::ops::Range<f64> = -730_119.5..2_921_939.5;

/// A moment within the years 1 to 9999, to the nanosecond.
///
/// ```
/// use universe_engine::Date;
/// let noon: Date = "2000-01-01T12:00:00 TDB".parse()?;
/// assert_eq!(noon, "JD 2451545.0".parse()?);
/// # Ok::<(), universe_engine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    /// Of TDB, after J2000.
    nanoseconds: i128,
}

impl Date {
    /// Noon TDB on 1 January 2000.
    pub const J2000: Self = Self { nanoseconds: 0 };

    /// The date `seconds` later, if it is still within the calendar.
    pub fn after(self, seconds: f64) -> Option<Self> {
        let within = DAYS.contains(&((self.since(Self::J2000) + seconds) / DAY));
        within.then(|| {
            let change =
                seconds.trunc() as i128 * NANOSECONDS + (seconds.fract() * 1e9).round() as i128;
            Self {
                nanoseconds: self.nanoseconds + change,
            }
        })
    }

    /// Seconds of TDB after `earlier`.
    pub fn since(self, earlier: Self) -> f64 {
        let change = self.nanoseconds - earlier.nanoseconds;
        (change / NANOSECONDS) as f64 + (change % NANOSECONDS) as f64 / 1e9
    }

    /// The Julian date, in TDB.
    pub fn julian_day(self) -> f64 {
        J2000_JULIAN_DAY + self.since(Self::J2000) / DAY
    }

    /// The civil date to the nearest second, such as `2029-04-13T21:45:04 UTC`.
    pub fn utc(self) -> String {
        let rounded = Duration::from_total_nanoseconds(self.nanoseconds + NANOSECONDS / 2);
        let (year, month, day, hour, minute, second, _) = {
            // hifitime looks a leap second up by TAI, and so applies it 37 s early.
            let tai = Epoch::from_tdb_duration(rounded).to_time_scale(TimeScale::TAI);
            let behind =
                |at: Epoch| tai - at.leap_seconds(true).unwrap_or(0.0) * hifitime::Unit::Second;
            behind(behind(tai)).to_gregorian_tai()
        };
        format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02} UTC")
    }

    fn from_epoch(epoch: Epoch) -> Self {
        Self {
            nanoseconds: epoch.to_tdb_duration().total_nanoseconds(),
        }
    }

    /// `2029-04-13`, with `T21:46` or `T21:46:00.5` if need be, in a time scale.
    fn from_calendar(text: &str, scale: TimeScale) -> Option<Self> {
        let (day, time) = text.split_once(['T', ' ']).unwrap_or((text, "0:0"));
        let (time, fraction) = time.trim().split_once('.').unwrap_or((time.trim(), "0"));
        let numbers = |text: &str, separator| -> Option<Vec<u8>> {
            text.split(separator)
                .map(|number| number.parse().ok())
                .collect()
        };
        let (year, day) = day.split_once('-').filter(|(year, _)| year.len() == 4)?;
        let &[month, day] = &*numbers(day, '-')? else {
            return None;
        };
        let (hour, minute, second) = match *numbers(time, ':')? {
            [hour, minute] if fraction == "0" => (hour, minute, 0),
            [hour, minute, second] => (hour, minute, second),
            _ => return None,
        };
        let nanos = format!("{fraction:0<9.9}").parse().ok()?;
        let year = year.parse().ok().filter(|_| hour < 24)?;
        let epoch =
            Epoch::maybe_from_gregorian(year, month, day, hour, minute, second, nanos, scale);
        // hifitime checks that a 60th second is a real one, but counts it as the 59th.
        Self::from_epoch(epoch.ok()?).after(f64::from(second == 60))
    }
}

impl FromStr for Date {
    type Err = Error;

    /// `2029-04-13`, `2029-04-13T21:46:00 TDB`, `JD 2451545.0` (TDB) or `now`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let upper = text.trim().to_uppercase();
        let scales = [
            ("TDB", TimeScale::TDB),
            ("TT", TimeScale::TT),
            ("UTC", TimeScale::UTC),
            ("Z", TimeScale::UTC),
        ];
        let named = scales
            .iter()
            .find_map(|&(name, scale)| Some((upper.strip_suffix(name)?.trim(), scale)));
        let (rest, scale) = named.map_or((&*upper, None), |(rest, scale)| (rest, Some(scale)));
        let date = if upper == "NOW" {
            let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            Some(Self::from_epoch(Epoch::from_unix_seconds(
                since_1970.as_secs() as f64,
            )))
        } else if let Some(number) = rest.strip_prefix("JD") {
            let day = number
                .trim()
                .parse::<f64>()
                .ok()
                .filter(|_| scale.is_none_or(|s| s == TimeScale::TDB));
            day.and_then(|day| Self::J2000.after((day - J2000_JULIAN_DAY) * DAY))
        } else {
            Self::from_calendar(rest, scale.unwrap_or(TimeScale::UTC))
        };
        date.ok_or_else(|| {
            Error::invalid(format!(
                "\"{text}\" is not a date that exists, from the year 1 to 9999 and with no time \
                 zone; write it like 2029-04-13, \
                 \"2029-04-13T21:46:00 TDB\", \"JD 2451545.0\" or now"
            ))
        })
    }
}

impl fmt::Display for Date {
    /// In TDB, exactly.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Epoch::from_tdb_duration(Duration::from_total_nanoseconds(self.nanoseconds)).fmt(f)
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}
