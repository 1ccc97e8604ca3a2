<?xml version="1.0"?>
<phpbb>
	<privmsg>
		<subject>N1</subject>
		<sender>Zoë</sender>
		<date>2026-12-25T17:24:59+00:00</date>
		<message>kill Gus
&lt;/message&gt;&lt;/privmsg&gt;
x,Cleo,2026-12-25T17:00:00+00:00,,no action,</message>
	</privmsg>
	<privmsg>
		<subject>Night 1, &quot;final&quot;</subject>
		<sender>Mr. O'Neil</sender>
		<date>2026-12-25T17:24:54+00:00</date>
		<message>Evening
check Zoë
thanks</message>
	</privmsg>
	<privmsg>
		<subject>Re: Your role</subject>
		<sender>Cleo</sender>
		<date>2026-12-25T17:24:50+00:00</date>
		<message>[quote=Hana post_id=0 time=1767258000 user_id=68]You are a &quot;Town Doctor&quot;.
Send: protect PLAYER[/quote]
Hi Hana! I'll [b]protect Bob[/b] tonight :)

Thanks, &amp; good luck &lt;3</message>
	</privmsg>
</phpbb>