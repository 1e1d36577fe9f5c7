//! A date as people write it: `14 March 2012`, `Mar 14th, 2012`, `14/3/2012`.
//!
//! Nothing is guessed. A year has four digits, and numbers that read as two different days, such
//! as `3/4/2012`, are refused.

use universe_engine::Date;

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

/// Reads whatever a [`Date`] does, or else a written day, at midnight UTC.
pub(super) fn parse(text: &str) -> Result<Date, String> {
    if let Ok(date) = text.parse() {
        return Ok(date);
    }
    let unread = || {
        format!(
            "\"{text}\" is not a date; write it like 17 May 1990 or 1990-05-17, with the whole year"
        )
    };
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower
        .split([' ', ',', '.', '/', '-'])
        .filter(|word| !["", "of", "the"].contains(word))
        .collect();
    let (year, orders) = match words[..] {
        [year, a, b] if year.len() == 4 && year.parse::<u16>().is_ok() => (year, vec![(a, b)]),
        [a, b, year] => (year, vec![(b, a), (a, b)]),
        _ => return Err(unread()),
    };
    let mut readings: Vec<(Date, String)> = orders
        .into_iter()
        .filter_map(|(month, day)| reading(year, month, day))
        .collect();
    readings.dedup();
    match &readings[..] {
        [] => Err(unread()),
        [(date, _)] => Ok(*date),
        [(_, one), (_, other), ..] => Err(format!(
            "\"{text}\" could be {one} or {other}; write the month's name"
        )),
    }
}

/// The day, if it exists, and the same in words.
fn reading(year: &str, month: &str, day: &str) -> Option<(Date, String)> {
    let is_named = |name: &&str| month.len() >= 3 && name.to_lowercase().starts_with(month);
    let named = MONTHS.iter().position(is_named).map(|place| place + 1);
    let month = named.or(month.parse().ok())?;
    let bare = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|end| day.strip_suffix(end));
    let day: u8 = bare.unwrap_or(day).parse().ok()?;
    let date = format!("{year}-{month}-{day}").parse().ok()?;
    Some((
        date,
        format!("{day} {} {year}", MONTHS.get(month.checked_sub(1)?)?),
    ))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_day_is_read_however_it_is_written() {
        for (written, plain) in [
            ("March 14, 2012", "2012-03-14"),
            ("14 mar 2012", "2012-03-14"),
            ("the 4th of July 1976", "1976-07-04"),
            ("Sept. 1st 2001", "2001-09-01"),
            ("2 August 1999", "1999-08-02"),
            ("14/3/2012", "2012-03-14"),
            ("3/14/2012", "2012-03-14"),
            ("05.05.2005", "2005-05-05"),
            ("2012/3/4", "2012-03-04"),
            ("1990-05-17 14:30", "1990-05-17T14:30"),
        ] {
            assert_eq!(parse(written), Ok(plain.parse().unwrap()), "{written}");
        }
    }

    #[test]
    fn a_doubtful_day_is_refused() {
        for (written, reason) in [
            ("3/4/2012", "3 April 2012 or 4 March 2012"),
            ("14/3/12", "the whole year"),
            ("30 February 2012", "not a date"),
            ("1 ju 2012", "not a date"),
            ("0/0/2012", "not a date"),
            ("2012-14-03", "not a date"),
            ("", "not a date"),
        ] {
            assert!(parse(written).unwrap_err().contains(reason), "{written}");
        }
    }
}
