CREATE TABLE quotes (symbol INTEGER, quoted TIMESTAMP, cents INTEGER);
CREATE TABLE trades (symbol INTEGER, traded TIMESTAMP, venue VARCHAR, shares INTEGER);
CREATE TABLE referrals (referrer INTEGER, account INTEGER);
