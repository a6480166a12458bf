"""The association model of Ferry, Lo and Seaquist, with positions or names as evidence."""
